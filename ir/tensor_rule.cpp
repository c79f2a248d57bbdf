#include "ir/tensor_rule.h"

#include "ir/graph.h"
#include "runtime/error.h"

namespace taper::ir {

using rt::DType;

rt::Value TensorRule::identityIn(DType compute) const {
  if (rt::isInexact(compute)) return rt::Value::ofFloat(identity);
  return rt::Value::ofInt(std::isfinite(identity) ? static_cast<std::int64_t>(identity)
                          : identity > 0          ? INT64_MAX
                                                  : INT64_MIN);
}

PointwiseTypes::PointwiseTypes(std::string_view name, const TensorRule& rule,
                               std::span<const rt::Promotable> operands) {
  const bool chooses = rule.promotion == Promotion::Choose;
  if (chooses && operands[0].dtype != DType::Bool) {
    rt::raise(rt::ErrorKind::RuntimeError, "the condition must be a bool tensor, not {}",
              rt::nameOf(operands[0].dtype));
  }
  DType common = rt::promote(operands.subspan(chooses ? 1 : 0));
  if (rule.promotion == Promotion::IntToFloat && !rt::isInexact(common)) common = rt::mode.defaultFloat;
  if ((rule.promotion == Promotion::Numeric && common == DType::Bool) ||
      (rule.promotion == Promotion::Integral && rt::isFloating(common)) ||
      (rt::isComplex(common) && !rule.in(DType::Complex128).map)) {
    rt::raise(common == DType::Bool ? rt::ErrorKind::RuntimeError : rt::ErrorKind::NotImplementedError,
              "{} is not implemented for {}", name.substr(name.find('.') + 1), rt::nameOf(common));
  }
  compute = rt::computeType(common);
  result = rule.promotion == Promotion::Compare ? DType::Bool : common;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const bool exact = rule.keepsFactorExact && index == 1 && operands[index].standing != rt::Standing::Dimensioned &&
                       rt::isFloating(common);
    roundedTo[index] = exact || (chooses && index == 0) ? compute : common;
  }
}

PointwiseTypes pointwiseTypes(const Node& node) {
  std::vector<rt::Promotable> operands;
  for (const Value* operand : node.operands) {
    const rt::Layout* layout = operand->type.pattern();
    operands.push_back(layout ? layout->promotable()
                              : rt::Promotable{rt::defaultType(operand->type.onlyTag()), rt::Standing::PythonScalar});
  }
  return {node.op->name(), *node.op->tensorRule, operands};
}

}  // namespace taper::ir
