// Operators of the registry, typed by their signatures.
#include "frontend/checker.h"
#include "ir/signature.h"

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
      types_.store(binding.container, binding.index, checker_.checkStored(binding.container, binding.index, type));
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
  if (toIr(operand.type).isSubtypeOf(bound) || !operand.type.hasValues()) return operand;
  if (operand.type.isAny()) {
    Type expected;
    for (unsigned tag = 0; tag < rt::kTagCount; ++tag) {
      if (bound.mayBe(static_cast<Tag>(tag))) expected = types_.join(expected, types_.of(static_cast<Tag>(tag)));
    }
    // A class or function is checked by its tag, and stays Any.
    if (!expected.isAny()) return castAny(operand, expected);
    Step& step = add(ir::Form::Cast, {operand});
    step.tested = bound;
    return result(step, expected);
  }
  const auto wrapsOne = [&](const Atom& atom) {
    return atom.tag == Tag::Instance && atom.type->wrapped && bound.mayBe(atom.type->wrapped->tag);
  };
  if (std::ranges::any_of(operand.type.atoms(), wrapsOne)) return admit(underlying(operand), pattern, name);
  const Type fitting = types_.filter(operand.type, [&](const Atom& atom) { return bound.mayBe(atom.tag); });
  if (!fitting.isNever()) return cast(operand, fitting);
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
  }
  if (!storeByKey(name, operands)) {
    for (std::size_t index = 0; index < operands.size(); ++index)
      bindings.bind(signature.operand(index), operands[index].type);
  }
  const Type type = bindings.instantiate(signature.result);
  if (signature.result.kind != TypePattern::Kind::Variable) return result(add(op, std::move(operands)), type);
  return cast(result(add(op, std::move(operands)), types_.any()), type);
}

}  // namespace taper::frontend
