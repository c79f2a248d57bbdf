// Builds a class from its statement: its bases and its members.
#include "frontend/attributes.h"
#include "frontend/bindings.h"
#include "frontend/modules.h"
#include "frontend/scopes.h"

namespace taper::frontend {
namespace {

using rt::Tag;
using Role = Symbol::Role;

// Each class has its own copy of all that it inherits.
constexpr int kMostAncestors = 1000;

// Python keeps names with an underscore at each end for its own protocols.
bool isReserved(std::string_view name) { return name.starts_with('_') && name.ends_with('_'); }

// The library defines the methods of built-in values in classes of the same name.
std::optional<Tag> builtinTag(const Class& type) {
  for (unsigned id = 0; type.module->isLibrary() && id < rt::kTagCount; ++id) {
    const rt::Class& builtin = rt::builtinClass(static_cast<Tag>(id));
    if (type.is(builtin.module, builtin.name)) return static_cast<Tag>(id);
  }
  return std::nullopt;
}

bool isWrappable(Tag tag) {
  return tag == Tag::Int || tag == Tag::Float || (tag >= Tag::Str && tag <= Tag::Set && tag != Tag::Tuple);
}

bool isEnumBase(const Class& type) { return type.is("enum", "Enum") || (type.base && isEnumBase(*type.base)); }

// "setter" for `@name.setter` and `@Base.name.setter`, and so on. Empty for any other decorator.
std::string_view accessorKind(const lang::Expr& decorator, const lang::FunctionDef& method) {
  const auto* access = decorator.as<lang::Attribute>();
  if (!access || (access->name != "setter" && access->name != "deleter")) return {};
  const auto* inherited = access->object->as<lang::Attribute>();
  return (inherited ? inherited->name : access->object->span.text()) == method.name->id ? access->name
                                                                                        : std::string_view();
}

bool isAccessor(const Binding& binding) {
  const auto* method = binding.statement->as<lang::FunctionDef>();
  return method && !method->decorators.empty() && !accessorKind(*method->decorators.front(), *method).empty();
}

std::optional<Role> roleOf(Modules& modules, Module& module, const lang::Expr& decorator) {
  // These are told by their text, because the built-in classes use them before there are any to look up.
  const std::string_view text = decorator.span.text();
  if (text == "staticmethod") return Role::StaticMethod;
  if (text == "classmethod") return Role::ClassMethod;
  if (text == "property") return Role::Property;
  return modules.refersTo(module, decorator, "functools", "cached_property") ? std::optional(Role::CachedProperty)
                                                                             : std::nullopt;
}

}  // namespace

void refuse(Class& type, lang::Span span, std::string message) {
  if (!type.fault) type.fault = lang::Diagnostic{span, std::move(message), {}};
}

bool Modules::isMarker(Module& module, const lang::Expr& decorator) {
  const lang::Expr& named = decorator.as<lang::Call>() ? *decorator.cast<lang::Call>().callee : decorator;
  const Definition* function = asDefinition(symbolOf(module, named));
  return (function && function->isTransparent) || refersTo(module, named, "dataclasses", "dataclass") ||
         refersTo(module, named, "functools", "total_ordering") || decorator.span.text() == "_ops.intrinsic";
}

// All of a method's decorators but the outermost one, if that gives it its role, and the markers around the rest.
std::span<const lang::Expr* const> Modules::calledDecorators(const Class& type, const lang::FunctionDef& method) {
  std::span decorators(method.decorators);
  if (decorators.empty() || !type.methodNames.contains(&method)) return decorators;
  const auto dropMarkers = [&] {
    while (!decorators.empty() && !roleOf(*this, *type.module, *decorators.front()) &&
           isMarker(*type.module, *decorators.front()))
      decorators = decorators.subspan(1);
  };
  if (accessorKind(*decorators.front(), method).empty()) dropMarkers();
  if (!decorators.empty() &&
      (!accessorKind(*decorators.front(), method).empty() || roleOf(*this, *type.module, *decorators.front())))
    decorators = decorators.subspan(1);
  dropMarkers();
  return decorators;
}

Class& Modules::declareClass(Module& module, const lang::ClassDef& node, std::vector<const Class*> bases) {
  Class& type = classes_.emplace_back(Class{
      .name = module.file->nameOf(node.name->id), .module = &module, .node = &node, .statedBases = std::move(bases)});
  module.classes[&node] = &type;
  const std::optional<Tag> tag = builtinTag(type);
  if (tag != Tag::Unbound) declareBases(type);
  if (tag && tag != Tag::Unbound) type.tag = *tag, type.wrapped = nullptr;
  const std::string package = module.isLibrary() ? module.name.substr(0, module.name.find("._")) : module.name;
  type.runtime = tag ? &rt::builtinClass(*tag) : &target_.addClass(package, type.name, *type.base->runtime);
  classesById_[type.runtime->id] = &type;
  if (const auto late = module.lateClasses.find(&node); late != module.lateClasses.end()) {
    type.isLocal = late->second.isLocal || type.base->isLocal;
    type.runtime->qualifiedName = late->second.qualifiedName;
  }
  if (type.isEnum) type.runtime->isEnum = true;
  if (type.wrapped) {
    addAttribute(type, "_value_");
    type.runtime->valueSlot = type.slotOf("_value_");
    type.runtime->valueTag = type.wrapped->tag;
  }
  declareMembers(type);
  addAssignedAttributes(type);
  if (type.base && type.base->is("typing", "NamedTuple")) declareNamedTuple(type);
  for (const lang::Expr* decorator : node.decorators) {
    const auto* call = decorator->as<lang::Call>();
    if (refersTo(module, call ? *call->callee : *decorator, "dataclasses", "dataclass"))
      declareDataclass(type, *decorator);
  }
  if (!type.isBuiltin()) completeClass(type);
  return type;
}

void Modules::declareBases(Class& type) {
  const Class* root = &classOf(Tag::Unbound);
  type.base = root;
  auto stated = type.statedBases.begin();
  for (const lang::Argument* argument : type.node->bases) {
    if (argument->keyword == "metaclass") {
      refuse(type, argument->span, "metaclasses are not supported");
      if (type.fault && argument->span.text().ends_with("ABCMeta")) type.fault->note("derive from abc.ABC instead");
    }
    if (!argument->keyword.empty()) continue;
    const Class& base = **stated++;
    type.isProtocol = type.isProtocol || base.is("typing", "Protocol");
    type.isAbstractBase = type.isAbstractBase || type.isProtocol || base.isAbstractBase || base.is("abc", "ABC");
    type.isTypedDict = type.isTypedDict || base.isTypedDict || base.is("typing", "TypedDict");
    if (&base == root || base.is("typing", "Generic") || base.is("typing", "Protocol") || base.is("abc", "ABC") ||
        type.isTypedDict)
      continue;
    if (base.fault) {
      type.fault = base.fault;
    } else if (base.isBuiltin() && isWrappable(base.tag) && !type.wrapped && !builtinTag(type)) {
      type.wrapped = &base;
    } else if (base.isBuiltin() && base.tag != Tag::Tuple && !type.module->isLibrary()) {
      refuse(type, argument->span, fmt::format("a class cannot derive from '{}'", base.name));
    } else if (type.base != root || (type.wrapped && !isEnumBase(base))) {
      refuse(type, argument->span, "multiple inheritance is not supported");
    } else if (base.ancestors == kMostAncestors) {
      refuse(type, argument->span, fmt::format("this class has too many ancestors; the limit is {}", kMostAncestors));
    } else if (!base.enumMembers.empty()) {
      refuse(type, argument->span, fmt::format("enum '{}' has members, so it cannot be extended", base.name));
    } else {
      type.base = &base;
    }
  }
  if (!type.wrapped) type.wrapped = type.base->wrapped;
  type.tag = type.base->tag;
  type.annotations = type.base->annotations;
  type.ancestors = type.base->ancestors + 1;
  if (type.base->module == type.module) type.base->isExtendedInItsModule = true;
  type.fields = type.base->fields;
  type.fieldIndices = type.base->fieldIndices;
  type.slotIndices = type.base->slotIndices;
  type.isFrozen = type.base->isFrozen;
  type.isLayer = type.base->isLayer || type.is("torch.nn", "Module");
  type.registersComputedNames = type.base->registersComputedNames && !type.base->is("torch.nn", "Module");
  type.isEnum = isEnumBase(*type.base) && !(type.module->isLibrary() && type.module->name == "enum");
  if (type.isProtocol) type.required = type.base->required;
}

Symbol& Modules::addClassVariable(Class& type, const std::string& name) {
  // No function follows its type, so it is not among any function's variables.
  Variable& variable =
      variables_.emplace_back(Variable{.name = type.name + "." + name,
                                       .owner = type.module->topLevel,
                                       .index = SIZE_MAX,
                                       .isWrittenElsewhere = true,
                                       .slot = type.isLocal ? type.variableCount++ : target_.addGlobal()});
  return type.members[name] = {.variable = &variable, .owner = &type};
}

void Modules::addLibraryMethod(Class& type, const std::string& name, std::string_view module,
                               std::string_view function) {
  type.members[name] = {
      .constant = attribute(library(module), function)->constant, .role = Role::Method, .owner = &type};
}

// A name that is bound once, directly in the body, is declared as what it is. Any other is a plain class variable.
void Modules::declareMembers(Class& type) {
  std::map<std::string, int> counts;
  for (const lang::Stmt* statement : type.node->body) {
    forEachBinding(*statement, [&](const Binding& binding) {
      counts[binding.name] += binding.statement != statement ? 2 : isAccessor(binding) ? 0 : 1;
    });
  }
  for (const auto& [name, tag] : kEnumTables) {
    if (!type.isEnum) break;
    if (counts.contains(name)) refuse(type, type.node->name->span, fmt::format("an enum cannot define '{}'", name));
    addClassVariable(type, name).isData = true;
  }
  for (const lang::Stmt* statement : type.node->body) {
    forEachBinding(*statement, [&](const Binding& binding) {
      const auto* assignment = binding.statement->as<lang::Assign>();
      const auto* method = binding.statement->as<lang::FunctionDef>();
      if (type.isProtocol && binding.name != "__slots__") type.required.push_back(binding.name);
      if (assignment && assignment->annotation && !type.isEnum) {
        type.annotations[binding.name] = assignment->annotation;
        addAttribute(type, binding.name);
      }
      if (assignment && !assignment->value) return;
      if (method) define(*type.module, *method).owner = &type;
      if (counts[binding.name] <= 1 && method) return declareMethod(type, *method);
      if (counts[binding.name] <= 1 && assignment) return declareAssignment(type, binding.name, *assignment);
      if (type.isEnum && assignment && binding.statement == statement && type.members.contains(binding.name) &&
          !isReserved(binding.name))
        refuse(type, binding.node->span, fmt::format("enum '{}' already has a member '{}'", type.name, binding.name));
      if (!type.members.contains(binding.name)) addClassVariable(type, binding.name);
    });
  }
}

void Modules::declareMethod(Class& type, const lang::FunctionDef& function) {
  Module& module = *type.module;
  std::string name = function.name->id;
  if (name == "__del__" || name == "__getattribute__")
    refuse(type, function.name->span, fmt::format("defining '{}' is not supported", name));
  std::optional<Role> role;
  bool isAbstract = false;
  for (const lang::Expr* decorator : function.decorators) {
    if (const std::string_view kind = accessorKind(*decorator, function); !kind.empty() && name == function.name->id) {
      role = Role::Method;
      name += fmt::format(".{}", kind);
      continue;
    }
    const std::optional<Role> stated = roleOf(*this, module, *decorator);
    if (stated ? role.has_value() : !isMarker(module, *decorator)) break;
    if (stated) role = stated;
    isAbstract = isAbstract || (!stated && refersTo(module, *decorator, "abc", "abstractmethod"));
  }
  if (name == "__new__") role = Role::StaticMethod;
  if (name == "__init_subclass__" || name == "__class_getitem__") role = Role::ClassMethod;
  if (name == "_generate_next_value_") role = Role::StaticMethod;
  type.methodNames[&function] = name;

  const bool isDecorated = !calledDecorators(type, function).empty();
  Definition& method = define(module, function);
  if (module.lateClasses.contains(type.node)) {
    method.isStatic = !isDecorated && !method.isClosure();
  } else if (!isDecorated) {
    defineStatic(module, function, &type);
  }
  Symbol& symbol =
      method.isStatic ? type.members[name] = {.constant = method.value, .owner = &type} : addClassVariable(type, name);
  symbol.role = role.value_or(isDecorated ? Role::Plain : Role::Method);
  symbol.isAbstract = isAbstract;
  if (role == Role::CachedProperty) addAttribute(type, name);
}

void Modules::declareAssignment(Class& type, const std::string& name, const lang::Assign& assignment) {
  Module& module = *type.module;
  const lang::Expr& value = *assignment.value;
  const auto same = value.as<lang::Name>() ? type.members.find(value.span.text()) : type.members.end();
  if (same != type.members.end() && !same->second.variable) {
    type.members[name] = Symbol(same->second);
  } else if (name == "__hash__" && value.span.text() == "None") {
    addLibraryMethod(type, name, "builtins", "_unhashable");
  } else if (module.isLibrary() && name == "_method_modules_") {
    type.methodModules = stringsIn(&value).value_or(std::vector<std::string>());
  } else if (module.isLibrary() && (name == "_required_" || name == "_included_")) {
    (name == "_required_" ? type.required : type.included) = stringsIn(&value).value_or(std::vector<std::string>());
  } else if (module.isLibrary() && !type.isEnum) {
    type.members[name] = {.owner = &type, .binding = &assignment, .settle = [this, &type, name, &value](Symbol& self) {
                            self.constant = constantOf(*type.module, value).value_or(rt::Value());
                            if (asDefinition(&self)) self.role = Role::Method;
                            if (!self.constant.isBound()) addClassVariable(type, name).isData = true;
                          }};
  } else {
    Symbol& symbol = addClassVariable(type, name);
    symbol.binding = &assignment;
    const bool isPrivate = isReserved(name) || name.starts_with("_" + type.name + "__");
    if (type.isEnum && !isPrivate && !value.as<lang::Lambda>()) {
      type.enumMembers.push_back(name);
      symbol.isEnumMember = symbol.isData = true;
      return;
    }
    symbol.isData =
        !value.as<lang::Name>() && !value.as<lang::Attribute>() && !value.as<lang::Call>() && !value.as<lang::Lambda>();
    symbol.variable->annotation = assignment.annotation;
    if (!name.starts_with("__")) addAttribute(type, name);
  }
}

void Modules::completeClass(Class& type) {
  const auto isOrdering = [&](const lang::Expr* decorator) {
    return refersTo(*type.module, *decorator, "functools", "total_ordering");
  };
  if (std::ranges::any_of(type.node->decorators, isOrdering)) {
    constexpr auto kOrderings = std::to_array<std::string_view>({"lt", "le", "gt", "ge"});
    const auto has = [&](std::string_view name) { return member(type, fmt::format("__{}__", name)) != nullptr; };
    const auto* given = std::ranges::find_if(kOrderings, has);
    if (given == kOrderings.end())
      refuse(type, type.node->name->span, "total_ordering needs one of <, <=, > and >= to be defined");
    for (const std::string_view name : kOrderings) {
      if (!type.fault && !has(name))
        addLibraryMethod(type, fmt::format("__{}__", name), "functools._ordering",
                         fmt::format("{}_from_{}", name, *given));
    }
  }
  if (type.members.contains("__eq__") && !type.members.contains("__hash__"))
    addLibraryMethod(type, "__hash__", "builtins", "_unhashable");
  const auto defines = [&](const char* name) { return type.members.contains(name); };
  if (!type.module->isLibrary() && !type.isEnum &&
      std::ranges::any_of(std::array{"__getstate__", "__setstate__", "__reduce__"}, defines)) {
    if (!member(type, "__copy__")) addLibraryMethod(type, "__copy__", "copy", "_copy_by_state");
    if (!member(type, "__deepcopy__")) addLibraryMethod(type, "__deepcopy__", "copy", "_copy_by_state");
  }
  for (unsigned method = 0; method < rt::kSpecialMethodCount; ++method) {
    if (type.members.contains(rt::methodName(static_cast<rt::SpecialMethod>(method))))
      type.runtime->specialMethods |= 1U << method;
  }
  // Assigning to an inherited class variable must leave the base's alone.
  for (const auto& [name, inherited] : type.base->members) {
    if (!inherited.variable || inherited.role != Role::Plain || type.members.contains(name)) continue;
    Symbol& own = addClassVariable(type, name);
    own.inherited = &inherited;
    own.isData = inherited.isData;
    own.binding = inherited.binding;
  }
}

}  // namespace taper::frontend
