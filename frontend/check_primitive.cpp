// Operators of the registry, typed by their signatures, and the few functions that only the checker can implement.
#include "frontend/checker.h"
#include "ir/signature.h"
#include "runtime/str.h"

namespace taper::frontend {

using ir::TypePattern;
using rt::ErrorKind;
using rt::Tag;

// What the type variables of one use of an operator stand for.
class Checker::Bindings {
 public:
  Bindings(Checker& checker, bool writes) : checker_(checker), types_(checker.types_), writes_(writes) {}

  void bind(const TypePattern& pattern, Type type) {
    if (pattern.kind == TypePattern::Kind::Any) return types_.escape(type);
    if (pattern.kind == TypePattern::Kind::Variable) return give(pattern.variable, type);
    for (std::size_t index = 0; index < pattern.arguments.size(); ++index) {
      const TypePattern& inner = pattern.arguments[index];
      if (pattern.kind == TypePattern::Kind::Union) {
        const ir::Type bound = inner.bound(true);
        const Type part = types_.filter(type, [&](const Atom& atom) { return bound.mayBe(atom.tag); });
        if (!part.isNever()) bind(inner, part);
      } else if (inner.kind == TypePattern::Kind::Variable) {
        Binding& binding = variables_[inner.variable];
        if (binding.container.isNever()) {
          binding = {type, index, binding.others};
        } else {
          give(inner.variable, types_.contents(type, index, &checker_.instance_));
        }
      }
    }
  }

  Type instantiate(const TypePattern& pattern) {
    if (pattern.kind == TypePattern::Kind::Variable) {
      const Binding& binding = variables_[pattern.variable];
      return types_.join(types_.contents(binding.container, binding.index, &checker_.instance_), binding.others);
    }
    std::vector<Type> parts;
    parts.reserve(pattern.arguments.size());
    for (const TypePattern& inner : pattern.arguments) parts.push_back(instantiate(inner));
    Type type;
    if (pattern.kind == TypePattern::Kind::Union) {
      for (const Type part : parts) type = types_.join(type, part);
      return type;
    }
    if (pattern.kind != TypePattern::Kind::Tagged) return types_.any();
    if (parts.empty()) return types_.of(pattern.tag);
    if (pattern.tag == Tag::Tuple)
      return pattern.variadic ? types_.variadicTuple(parts.front()) : types_.tuple(std::move(parts));
    type =
        types_.of({.tag = pattern.tag, .site = types_.site(checker_.node_, checker_.instance_.context, pattern.tag)});
    for (std::size_t index = 0; index < parts.size(); ++index) types_.store(type, index, parts[index]);
    return type;
  }

 private:
  struct Binding {
    Type container;
    std::size_t index = 0;
    Type others;
  };

  void give(char variable, Type type) {
    Binding& binding = variables_[variable];
    if (writes_) {
      checker_.checkStored(binding.container, binding.index, type);
      types_.store(binding.container, binding.index, type);
    } else {
      binding.others = types_.join(binding.others, type);
    }
  }

  Checker& checker_;
  Types& types_;
  bool writes_;
  std::map<char, Binding> variables_;
};

Operand Checker::admit(const Operand& operand, const TypePattern& pattern, std::string_view name) {
  const ir::Type bound = pattern.bound(true);
  if (toIr(operand.type).isSubtypeOf(bound)) return operand;
  if (operand.type.isAny()) {
    Type expected;
    for (unsigned tag = 0; tag < rt::kTagCount; ++tag) {
      if (bound.mayBe(static_cast<Tag>(tag))) expected = types_.join(expected, types_.of(static_cast<Tag>(tag)));
    }
    // A class or function is checked by its tag, and stays Any.
    if (!expected.isAny()) return cast(operand, expected);
    Step& step = add(ir::Form::Cast, {operand});
    step.tested = bound;
    return result(step, expected);
  }
  const Type fitting = types_.filter(operand.type, [&](const Atom& atom) { return bound.mayBe(atom.tag); });
  if (!fitting.isNever()) return cast(operand, fitting);
  if (const std::optional<Operand> number = bound.mayBe(Tag::Int) ? enumValue(operand) : std::nullopt) return *number;
  return fail(ErrorKind::TypeError, "{} needs {}, not {}", name, pattern.bound(false).toString(),
              describe(operand.type));
}

Operand Checker::primitive(std::string_view name, Operands operands) {
  if (const auto stop = blocked(operands)) return *stop;
  const ir::OpDef& op = ir::op(name);
  const ir::Signature& signature = ir::signatureOf(op);
  if (!signature.admitsCount(operands.size()))
    throw std::logic_error(fmt::format("wrong number of operands for {}", name));
  Bindings bindings(*this, op.has(ir::kWrites));
  for (std::size_t index = 0; index < operands.size(); ++index) {
    operands[index] = admit(operands[index], signature.operand(index), name);
    if (!operands[index].type.hasValues()) return operands[index];
    bindings.bind(signature.operand(index), operands[index].type);
  }
  const Type type = bindings.instantiate(signature.result);
  if (signature.result.kind != TypePattern::Kind::Variable) return result(add(op, std::move(operands)), type);
  return cast(result(add(op, std::move(operands)), types_.any()), type);
}

// Whether all that a container may hold is floats or, if nothing is ever stored in it, is declared so.
bool Checker::holdsFloats(Type container) {
  const auto isContainer = [](const Atom& atom) {
    return atom.tag == Tag::Tuple || atom.tag == Tag::List || atom.tag == Tag::Set || atom.tag == Tag::Generator;
  };
  if (!std::ranges::all_of(container.atoms(), isContainer)) return false;
  const Type items = types_.contents(container, 0, &instance_);
  const Atom* atom = container.single();
  const Declared* declared = items.isNever() && atom && atom->site ? types_.cellOf(*atom->site, 0).declared : nullptr;
  return declared ? declared->widensInts() : items.is(Tag::Float);
}

Operand Checker::callIntrinsic(std::string_view name, const Operands& operands) {
  if (const auto stop = blocked(operands)) return *stop;
  const Operand& first = operands.front();
  if (name == "isinstance") return isInstance(first, operands[1]);
  if (name == "static.type_of") return classOf(first);
  if (name == "static.is_variadic") return boolean(first.type.single()->variadic);
  if (name == "static.holds_floats") return boolean(holdsFloats(first.type));
  if (name == "static.allocate") return allocate(*first.type.atoms().front().type);
  if (name == "static.reject") {
    std::string message(rt::textOf(first.constant));
    for (const Operand& value : std::span(operands).subspan(1))
      message.replace(message.find("{}"), 2, describe(value.type));
    return failWith(ErrorKind::TypeError, message);
  }
  if (name == "static.resume") {
    const Operand item = resume(first);
    const auto rest = [&] { return item.as(types_.without(item.type, Tag::Unbound)); };
    return branch(
        isA(item, Tag::Unbound),
        [&] { return operands.size() > 1 ? operands[1] : (raise(callLibrary("StopIteration", {})), Operand{}); }, rest);
  }
  if (name == "len") {
    const Atom* tuple = first.type.is(Tag::Tuple) ? first.type.single() : nullptr;
    return tuple && !tuple->variadic ? integer(std::ssize(tuple->items)) : method("__len__", {first});
  }
  if (!operands[1].constant.is(Tag::Str))
    return fail(ErrorKind::NotImplementedError, "the name given to {}() must be a string literal", name);
  const std::string attribute(rt::textOf(operands[1].constant));
  if (name == "setattr") return perform({Verb::Set, attribute}, {first, operands[2]});
  const auto has = [&] { return perform({Verb::HasAttribute, attribute}, {first}); };
  const auto get = [&] { return perform({Verb::Get, attribute}, {first}); };
  if (name == "hasattr") return has();
  // getattr's default arrives as a tuple of none or one.
  if (operands[2].type.single()->items.empty()) return get();
  const auto getOrDefault = [&](const Operand& object) {
    return branch(
        perform({Verb::HasAttribute, attribute}, {object}), [&] { return perform({Verb::Get, attribute}, {object}); },
        [&] { return tupleItem(operands[2], 0); });
  };
  return first.type.isAny() ? getOrDefault(first) : switchOn(first, getOrDefault);
}

}  // namespace taper::frontend
