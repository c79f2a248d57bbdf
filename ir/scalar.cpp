#include "ir/scalar.h"

namespace taper::ir {

using rt::DType;

std::string_view nameOf(ScalarOp op) {
  // clang-format off
  static constexpr auto kNames = std::to_array<std::string_view>({
      "constant", "add", "subtract", "multiply", "divide", "negate", "abs", "sqrt", "floor", "ceil", "truncate",
      "round_even", "copy_sign", "multiply_add", "scale", "less", "less_equal", "equal", "not_equal", "and", "or",
      "xor", "shift_left", "shift_right", "select", "convert", "reinterpret", "call", "load", "parameter", "index",
      "reduce"});
  // clang-format on
  static_assert(kNames.size() == static_cast<std::size_t>(ScalarOp::Reduce) + 1);
  return kNames[static_cast<std::size_t>(op)];
}

ScalarId ScalarGraph::add(const Scalar& scalar) {
  if (const ScalarId simpler = simplify(scalar); simpler != kNoScalar) return simpler;
  const auto [entry, isNew] = ids_.emplace(scalar, scalars_.size());
  if (isNew) scalars_.push_back(scalar);
  return entry->second;
}

ScalarId ScalarGraph::constant(const rt::Value& number, DType type) {
  std::array<std::byte, 8> element{};
  rt::storeElement(element.data(), type, number);
  return add({.op = ScalarOp::Constant, .type = type, .payload = rt::loadElement(element.data(), type).asInt()});
}

rt::Value ScalarGraph::constantValue(ScalarId id) const {
  const Scalar& scalar = scalars_[id];
  return rt::Value::ofScalar(rt::isFloating(scalar.type) ? rt::Tag::Float : rt::Tag::Int, scalar.payload);
}

// The bool that a number was made from, if it is known to be 0 or 1.
ScalarId ScalarGraph::asTruth(ScalarId id) {
  const Scalar scalar = scalars_[id];
  if (scalar.op == ScalarOp::Convert && scalars_[scalar.operands[0]].type == DType::Bool) return scalar.operands[0];
  const bool zeroOrOne = scalar.payload == 0 || (scalar.payload == 1 && !rt::isFloating(scalar.type));
  return scalar.op == ScalarOp::Constant && zeroOrOne ? constant(constantValue(id), DType::Bool) : kNoScalar;
}

// Operators compute on bools as numbers. These rules turn that back into operations on masks.
ScalarId ScalarGraph::simplify(const Scalar& scalar) {
  const auto [a, b, c] = scalar.operands;
  switch (scalar.op) {
    case ScalarOp::Convert:
      if (scalars_[a].type == scalar.type) return a;
      if (scalars_[a].op == ScalarOp::Constant) return constant(constantValue(a), scalar.type);
      if (const ScalarId truth = asTruth(a); truth != kNoScalar) return convert(truth, scalar.type);
      return kNoScalar;
    case ScalarOp::And:
    case ScalarOp::Or:
    case ScalarOp::Xor:
    case ScalarOp::NotEqual: {
      if (scalars_[a].type == DType::Bool) {
        return scalar.op == ScalarOp::Xor && b == constant(rt::Value::ofBool(false), DType::Bool) ? a : kNoScalar;
      }
      const ScalarId left = asTruth(a);
      const ScalarId right = asTruth(b);
      if (left == kNoScalar || right == kNoScalar) return kNoScalar;
      const ScalarOp op = scalar.op == ScalarOp::NotEqual ? ScalarOp::Xor : scalar.op;
      return convert(add({op, DType::Bool, {left, right, kNoScalar}}), scalar.type);
    }
    case ScalarOp::Select: return scalars_[a].op != ScalarOp::Constant ? kNoScalar : scalars_[a].payload != 0 ? b : c;
    default: return kNoScalar;
  }
}

}  // namespace taper::ir
