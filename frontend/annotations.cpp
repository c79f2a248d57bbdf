#include "frontend/annotations.h"

#include <algorithm>

#include "lang/parse.h"
#include "runtime/repr.h"

namespace taper::frontend {
namespace {

using rt::Tag;

constexpr int kDeepestComparison = 4;
constexpr int kLongestChainOfAliases = 10000;

const Declared kOpen{.isOpen = true};

Declared either(Declared left, const Declared& right) {
  left.isOpen = left.isOpen || right.isOpen;
  left.isAny = left.isAny || right.isAny;
  if (!left.unknownName) left.unknownName = right.unknownName;
  for (const Declared::Member& member : right.members) {
    if (std::ranges::count(left.members, member) == 0) left.members.push_back(member);
  }
  left.literals.insert(right.literals.begin(), right.literals.end());
  return left;
}

bool isLiteral(const lang::Expr* expression, lang::LiteralKind kind) {
  return expression && expression->as<lang::Literal>() && expression->cast<lang::Literal>().type == kind;
}

bool isPlainPython(const Module& module) { return module.file->path().ends_with(".py"); }

}  // namespace

bool Declared::names(Tag tag) const {
  return std::ranges::any_of(members, [tag](const Member& member) { return member.type->tag == tag; });
}

const Declared& Annotations::resolve(const lang::Expr* annotation) {
  if (!annotation || resolving_ == kLongestChainOfAliases) return kOpen;
  // An alias that refers to itself finds this entry, and so is open from there on.
  const auto [entry, isNew] = resolved_.try_emplace(annotation, kOpen);
  Declared& declared = entry->second;
  if (isNew) {
    Module& module = modules_.owning(*annotation);
    ++resolving_;
    declared = interpret(module, *annotation);
    --resolving_;
    if (module.impliedOptionals.contains(annotation))
      declared = either(declared, {.members = {{&modules_.classOf(Tag::None)}}});
    declared.source = annotation;
  }
  return declared;
}

const Declared& Annotations::resolve(const lang::Parameter& parameter) {
  const Declared& stated = resolve(parameter.annotation);
  if (stated.isOpen || !parameter.fallback) return stated;
  // A default widens what its parameter admits: None anywhere, and any constant in existing Python.
  Module& module = modules_.owning(*parameter.annotation);
  const std::optional<rt::Value> fallback =
      isPlainPython(module) || isLiteral(parameter.fallback, lang::LiteralKind::None)
          ? modules_.constantOf(module, *parameter.fallback)
          : std::nullopt;
  if (!fallback || stated.names(fallback->tag()) || (fallback->isIntegral() && stated.names(Tag::Float))) return stated;
  return resolved_.try_emplace(&parameter, either(stated, {.members = {{&modules_.classOf(fallback->tag())}}}))
      .first->second;
}

Declared Annotations::interpret(Module& module, const lang::Expr& annotation) {
  if (isLiteral(&annotation, lang::LiteralKind::None)) return {.members = {{&modules_.classOf(Tag::None)}}};
  if (const std::string* text = stringIn(annotation)) {
    // Only text that is written out in one piece can be parsed where it lies.
    const lang::Span inside{annotation.span.file, annotation.span.begin + 1, annotation.span.end - 1};
    return inside.text() == *text ? resolve(lang::parseExpression(inside, module.tree)) : kOpen;
  }
  if (const auto* both = annotation.as<lang::Binary>(); both && both->op == lang::BinaryOp::BitOr) {
    return either(resolve(both->left), resolve(both->right));
  }
  const auto* subscript = annotation.as<lang::Subscript>();
  if (!subscript) return interpretNamed(module, annotation, {});
  const auto* several = subscript->index->as<lang::Display>();
  const bool isTuple = several && several->collection == lang::Collection::Tuple;
  return interpretNamed(module, *subscript->object,
                        isTuple ? several->items : lang::List<lang::Expr>{subscript->index});
}

Declared Annotations::interpretNamed(Module& module, const lang::Expr& name, const lang::List<lang::Expr>& arguments) {
  if (module.typeParameters.contains(name.span.text()) || module.innerClasses.contains(name.span.text())) return kOpen;
  const Symbol* symbol = modules_.symbolOf(module, name);
  if (!symbol)
    return {.isOpen = true,
            .unknownName = module.innerNames.contains(name.span.text()) ? nullptr : name.as<lang::Name>()};
  if (symbol->variable && symbol->binding) {
    if (const auto* alias = symbol->binding->as<lang::TypeAlias>()) return either({}, resolve(alias->value));
    if (const auto* alias = symbol->binding->as<lang::Assign>()) return either({}, resolve(alias->value));
  }
  const Class* type = modules_.asClass(symbol);
  // In an interactive module a class may be defined again, while instances of the old one live on.
  if (!type || type->runtime == &rt::objectClass() || type->fault || type->module->isInteractive) return kOpen;
  if (type->isTypedDict) return {.members = {{&modules_.classOf(Tag::Dict)}}};
  if (type->is("dataclasses", "InitVar")) return arguments.empty() ? kOpen : resolve(arguments.front());
  if (type->module->isLibrary() && type->module->name == "typing" && !type->isStructural() && type->tag != Tag::Tuple)
    return interpretForm(module, *type, arguments);

  const bool hasArguments =
      type->isBuiltin() && ((type->tag >= Tag::Tuple && type->tag <= Tag::Set) || type->tag == Tag::Class);
  Declared declared{.members = {{type}}};
  Declared::Member& member = declared.members.front();
  for (const lang::Expr* argument : arguments) {
    member.variadic = isLiteral(argument, lang::LiteralKind::Ellipsis);
    if (member.variadic || !hasArguments) continue;
    member.arguments.push_back(&resolve(argument));
    if (!declared.unknownName) declared.unknownName = member.arguments.back()->unknownName;
  }
  // Existing Python often writes `Tuple[int]` for any number of them.
  if (type->tag == Tag::Tuple && arguments.size() == 1 && isPlainPython(module)) member.variadic = true;
  return declared;
}

Declared Annotations::interpretForm(Module& module, const Class& form, const lang::List<lang::Expr>& arguments) {
  if (form.name == "Any") return {.isOpen = true, .isAny = true};
  if (form.name == "Final") {
    Declared declared = arguments.empty() ? kOpen : resolve(arguments.front());
    declared.isFinal = true;
    return declared;
  }
  if (arguments.empty()) return kOpen;
  if (form.name == "ClassVar" || form.name == "Annotated" || form.name.ends_with("Required"))
    return resolve(arguments.front());
  if (form.name != "Union" && form.name != "Optional" && form.name != "Literal") return kOpen;
  Declared declared;
  for (const lang::Expr* argument : arguments) {
    const std::optional<rt::Value> literal =
        form.name == "Literal" ? modules_.constantOf(module, *argument) : std::nullopt;
    declared = either(std::move(declared), literal ? Declared{.members = {{&modules_.classOf(literal->tag())}},
                                                              .literals = {rt::repr(*literal)}}
                                                   : resolve(argument));
  }
  if (form.name == "Optional") declared.members.push_back({&modules_.classOf(Tag::None)});
  return declared;
}

bool Annotations::admits(const Declared& declared, const Atom& atom, Instance* reader, int depth) {
  if (declared.isOpen || depth == kDeepestComparison) return true;
  if (depth == 0) verdicts_.clear();
  const Class& actual = modules_.classOf(atom);
  const Tag tag = actual.wrapped ? actual.wrapped->tag : atom.tag;
  return std::ranges::any_of(declared.members, [&](const Declared::Member& member) {
    const Class& type = *member.type;
    if (type.tag == Tag::Float || type.is("builtins", "complex")) {
      if (tag == Tag::Int || tag == Tag::Bool || tag == Tag::Float) return true;
    }
    // Existing code passes any collection where it says Sequence or Mapping.
    if (!type.included.empty() && type.required.empty() && modules_.hasAttribute(atom, "__iter__")) return true;
    if (type.tag == Tag::Bytes && tag == Tag::ByteArray && declared.source && !declared.source->span.file->isStandard())
      return true;
    return modules_.isInstance(atom, type) && (atom.tag != type.tag || admitsContents(member, atom, reader, depth));
  });
}

// Contents are refused only if nothing that they may be is admitted.
bool Annotations::admitsContents(const Declared::Member& member, const Atom& atom, Instance* reader, int depth) {
  if (atom.tag == Tag::Class) {
    return member.arguments.empty() || atom.type->isTypedDict ||
           admits(*member.arguments.front(),
                  {.tag = atom.type->tag,
                   .type = atom.type->isBuiltin() && atom.type->tag != Tag::Instance ? nullptr : atom.type,
                   .variadic = true},
                  reader, depth + 1);
  }
  const bool itemwise = atom.tag == Tag::Tuple && !atom.variadic && !member.variadic && !member.arguments.empty();
  if (itemwise && atom.items.size() != member.arguments.size()) return false;
  for (std::size_t index = 0; index < member.arguments.size(); ++index) {
    const Type held = itemwise ? atom.items[index] : types_.contents(types_.of(atom), index, reader);
    if (!admitsSome(*member.arguments[index], held, reader, depth + 1)) return false;
  }
  return true;
}

bool Annotations::admitsSome(const Declared& declared, Type held, Instance* reader, int depth) {
  if (held.atoms().empty() || held.isDoubtful()) return true;
  if (const auto known = verdicts_.find({&declared, held, depth}); known != verdicts_.end()) return known->second;
  const auto fits = [&](const Atom& atom) { return admits(declared, atom, reader, depth); };
  return verdicts_[{&declared, held, depth}] = std::ranges::any_of(held.atoms(), fits);
}

Type Annotations::exemplify(const Declared& declared, int depth) {
  if (declared.isOpen || depth == kDeepestComparison) return types_.any();
  Type& example = examples_[{&declared, depth, types_.generation()}];
  if (example.isNever()) example = makeExample(declared, depth);
  return example;
}

Type Annotations::makeExample(const Declared& declared, int depth) {
  Type type;
  for (const Declared::Member& member : declared.members) {
    const Tag tag = member.type->tag;
    if (member.type->isStructural() || tag == Tag::Class) return types_.any();
    std::vector<Type> held;
    held.reserve(member.arguments.size());
    for (const Declared* argument : member.arguments) held.push_back(exemplify(*argument, depth + 1));
    Type example = member.type->isBuiltin() ? types_.of(tag) : types_.instanceOf(*member.type);
    if (!held.empty() && tag == Tag::Tuple) {
      example = member.variadic ? types_.variadicTuple(held.front()) : types_.tuple(held);
    } else if (!held.empty()) {
      example = types_.of({.tag = tag, .site = types_.site(declared.source, nullptr, tag)});
      for (std::size_t index = 0; index < held.size(); ++index) types_.store(example, index, held[index]);
    }
    type = types_.join(type, example);
  }
  return type;
}

}  // namespace taper::frontend
