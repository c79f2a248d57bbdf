// Dataclasses and named tuples. Their initialiser is the checker's, and their other methods are the library's.
#include "frontend/attributes.h"
#include "frontend/modules.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

using Flags = std::map<std::string, bool*, std::less<>>;

// An option changes what is compiled, so it must be written as a literal.
void readFlag(Class& type, const lang::Argument& argument, const Flags& flags, std::string_view function) {
  const auto flag = flags.find(argument.keyword);
  const std::string_view text = argument.value->span.text();
  if (flag == flags.end()) {
    refuse(type, argument.span, fmt::format("{}() has no keyword argument '{}'", function, argument.keyword));
    std::vector<std::string> names;
    for (const auto& entry : flags) names.push_back(entry.first);
    if (type.fault && type.fault->span == argument.span) type.fault->suggest(argument.keyword, names);
  } else if (text != "True" && text != "False" && text != "None") {
    refuse(type, argument.value->span, fmt::format("'{}' must be written as True or False", argument.keyword));
  } else if (text != "None") {
    *flag->second = text == "True";
  }
}

void readFieldCall(Class& type, const lang::Call& call, Field& field) {
  bool ignored = false;
  const Flags flags{{"init", &field.isGiven},
                    {"repr", &field.isShown},
                    {"compare", &field.isCompared},
                    {"kw_only", &field.isKeywordOnly},
                    {"hash", &ignored}};
  field.fallback = nullptr;
  for (const lang::Argument* argument : call.arguments) {
    if (argument->keyword == "default" || argument->keyword == "default_factory") {
      if (field.fallback) refuse(type, argument->span, "a field cannot have both a default and a default_factory");
      field.fallback = argument->value;
      field.hasFactory = argument->keyword != "default";
    } else if (argument->keyword == "metadata") {
      field.metadata = argument->value;
    } else {
      readFlag(type, *argument, flags, "field");
    }
  }
}

// Whether an annotation is `name` or `name[...]`, also in quotes or from its module.
bool isForm(const lang::Expr* annotation, std::string_view name) {
  const std::string_view text = annotation ? annotation->span.text() : "";
  return text.substr(0, text.find('[')).ends_with(name);
}

Symbol namesOf(const Class& type, const std::function<bool(const Field&)>& isListed) {
  std::vector<rt::Value> names;
  for (const Field& field : type.fields) {
    if (isListed(field)) names.emplace_back(rt::Str::make(field.name));
  }
  return {.constant = rt::Tuple::make(names), .owner = &type};
}

}  // namespace

void Modules::declareFields(Class& type, bool isKeywordOnly) {
  for (const lang::Stmt* statement : type.node->body) {
    const auto* node = statement->as<lang::Assign>();
    if (!node || !node->annotation || !node->targets.front()->as<lang::Name>() || isForm(node->annotation, "ClassVar"))
      continue;
    if (isForm(node->annotation, "KW_ONLY")) {
      isKeywordOnly = true;
      continue;
    }
    Field field{node->targets.front()->cast<lang::Name>().id, node, &type, node->value};
    field.isKeywordOnly = isKeywordOnly;
    field.isStored = !isForm(node->annotation, "InitVar");
    const auto* call = node->value ? node->value->as<lang::Call>() : nullptr;
    if (call && refersTo(*type.module, *call->callee, "dataclasses", "field")) readFieldCall(type, *call, field);
    const auto* display = field.fallback ? field.fallback->as<lang::Display>() : nullptr;
    if (type.isDataclass && display && display->collection != lang::Collection::Tuple) {
      refuse(type, display->span,
             fmt::format("every instance would share this default; write field(default_factory={})",
                         spelling(display->collection)));
    }
    if (!field.fallback || field.hasFactory || type.tag == rt::Tag::Tuple) type.members.erase(field.name);
    if (const auto member = type.members.find(field.name); member != type.members.end()) member->second.isData = true;
    if (field.fallback && !constantOf(*type.module, *field.fallback)) addClassVariable(type, field.name + ".default");
    if (field.metadata) addClassVariable(type, field.name + ".metadata");
    const auto [place, isNew] = type.fieldIndices.try_emplace(field.name, type.fields.size());
    (isNew ? type.fields.emplace_back() : type.fields[place->second]) = std::move(field);
  }
  type.members.try_emplace("__match_args__",
                           namesOf(type, [](const Field& field) { return field.isGiven && !field.isKeywordOnly; }));
}

void Modules::declareInitialiser(Class& type, const std::string& name) {
  lang::Tree& tree = type.module->tree;
  auto* receiver = tree.make<lang::Parameter>(type.node->name->span);
  receiver->name = "self";
  receiver->passing = lang::Passing::PositionalOnly;
  lang::List<lang::Parameter> parameters{receiver};
  for (const bool isKeywordOnly : {false, true}) {
    for (const Field& field : type.fields) {
      if (!field.isGiven || field.isKeywordOnly != isKeywordOnly) continue;
      if (!isKeywordOnly && !field.fallback && parameters.back()->fallback) {
        refuse(type, field.node->span,
               fmt::format("field '{}' needs a default, because '{}' before it has one", field.name,
                           parameters.back()->name));
      }
      auto* parameter = tree.make<lang::Parameter>(field.node->span);
      parameter->name = field.name;
      parameter->passing = isKeywordOnly ? lang::Passing::KeywordOnly : lang::Passing::Either;
      parameter->annotation = field.node->annotation;
      parameter->fallback = field.fallback;
      parameters.push_back(parameter);
    }
  }
  const Definition& initialiser = addDefinition({.kind = Definition::Kind::Initialiser,
                                                 .name = name,
                                                 .module = type.module,
                                                 .node = type.node->name,
                                                 .parameters = std::move(parameters),
                                                 .owner = &type,
                                                 .isStatic = true});
  type.members[name] = {.constant = initialiser.value,
                        .role = name == "__new__" ? Symbol::Role::StaticMethod : Symbol::Role::Method,
                        .owner = &type};
}

void Modules::declareNamedTuple(Class& type) {
  declareFields(type, false);
  declareInitialiser(type, "__new__");
  type.members["_fields"] = namesOf(type, [](const Field&) { return true; });
}

void Modules::declareDataclass(Class& type, const lang::Expr& decorator) {
  bool init = true;
  bool repr = true;
  bool eq = true;
  bool order = false;
  bool unsafeHash = false;
  bool keywordOnly = false;
  bool ignored = false;
  type.isDataclass = true;
  type.isFrozen = false;
  const Flags flags{{"init", &init},
                    {"repr", &repr},
                    {"eq", &eq},
                    {"order", &order},
                    {"unsafe_hash", &unsafeHash},
                    {"frozen", &type.isFrozen},
                    {"kw_only", &keywordOnly},
                    {"match_args", &ignored},
                    {"slots", &ignored},
                    {"weakref_slot", &ignored}};
  if (const auto* call = decorator.as<lang::Call>()) {
    for (const lang::Argument* argument : call->arguments) readFlag(type, *argument, flags, "dataclass");
  }
  if (type.tag != rt::Tag::Instance || type.isEnum)
    return refuse(type, decorator.span, "a tuple or an enum cannot be a dataclass");
  if (type.base->isDataclass && type.base->isFrozen != type.isFrozen)
    refuse(type, decorator.span, "a dataclass and its base must both be frozen, or neither");
  declareFields(type, keywordOnly);
  type.members["__dataclass_fields__"] = namesOf(type, [](const Field& field) { return field.isStored; });
  if (init && !type.members.contains("__init__")) declareInitialiser(type, "__init__");
  for (const auto& [name, isWanted] : {std::pair{"repr", repr},
                                       {"eq", eq},
                                       {"hash", unsafeHash || (eq && type.isFrozen)},
                                       {"lt", order},
                                       {"le", order},
                                       {"gt", order},
                                       {"ge", order}}) {
    const std::string method = fmt::format("__{}__", name);
    if (isWanted && !type.members.contains(method))
      addLibraryMethod(type, method, "dataclasses", fmt::format("_{}", name));
  }
}

}  // namespace taper::frontend
