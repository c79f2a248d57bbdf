// What the pointwise operators and the reductions do on complex numbers, which are computed in complex128.
#include <complex>

#include <fmt/core.h>
#include "ir/op.h"
#include "ir/ops/groups.h"
#include "ir/tensor_rule.h"

namespace taper::ir {
namespace {

using Z = std::complex<double>;

template <typename Formula>
void map(const void* const* inputs, void* output, std::int64_t count) {
  for (std::int64_t at = 0; at < count; ++at) {
    const auto operand = [&](int index) { return static_cast<const Z*>(inputs[index])[at]; };
    const auto store = [&]<typename Result>(Result result) { static_cast<Result*>(output)[at] = result; };
    if constexpr (std::is_invocable_v<Formula, Z>) {
      store(Formula()(operand(0)));
    } else if constexpr (std::is_invocable_v<Formula, Z, Z>) {
      store(Formula()(operand(0), operand(1)));
    } else {
      store(Formula()(operand(0), operand(1), operand(2)));
    }
  }
}

TensorRule::Formula& formulaOf(Registry& ops, std::string_view name) {
  return ops.find(fmt::format("tensor.{}", name))->tensorRule->formulas.back();
}

template <typename Formula>
void pointwise(Registry& ops, std::string_view name, Formula /*formula*/) {
  formulaOf(ops, name).map = map<Formula>;
}

template <typename Combine>
void reduction(Registry& ops, std::string_view name) {
  formulaOf(ops, name).fold = [](const void* input, void* accumulators, std::int64_t stride, std::int64_t count) {
    auto* totals = static_cast<Z*>(accumulators);
    for (std::int64_t at = 0; at < count; ++at)
      totals[at * stride] = Combine()(totals[at * stride], static_cast<const Z*>(input)[at]);
  };
  formulaOf(ops, name).scan = [](void* values, std::int64_t count) {
    auto* totals = static_cast<Z*>(values);
    for (std::int64_t at = 1; at < count; ++at) totals[at] = Combine()(totals[at - 1], totals[at]);
  };
}

}  // namespace

void addComplexFormulas(Registry& ops) {
  pointwise(ops, "add", std::plus<Z>());
  pointwise(ops, "sub", std::minus<Z>());
  pointwise(ops, "mul", std::multiplies<Z>());
  pointwise(ops, "div", std::divides<Z>());
  pointwise(ops, "neg", std::negate<Z>());
  pointwise(ops, "eq", std::equal_to<Z>());
  pointwise(ops, "ne", std::not_equal_to<Z>());
  pointwise(ops, "where", [](Z test, Z a, Z b) { return test != 0.0 ? a : b; });
  pointwise(ops, "pow", [](Z a, Z b) { return b == 0.0 ? Z(1) : std::pow(a, b); });
  pointwise(ops, "sqrt", [](Z z) { return std::sqrt(z); });
  pointwise(ops, "rsqrt", [](Z z) { return 1.0 / std::sqrt(z); });
  pointwise(ops, "exp", [](Z z) { return std::exp(z); });
  pointwise(ops, "exp2", [](Z z) { return std::exp(z * std::log(2.0)); });
  pointwise(ops, "expm1",
            [](Z z) { return std::abs(z) < 1 ? 2.0 * std::exp(z / 2.0) * std::sinh(z / 2.0) : std::exp(z) - 1.0; });
  pointwise(ops, "log", [](Z z) { return std::log(z); });
  pointwise(ops, "log2", [](Z z) { return std::log(z) / std::log(2.0); });
  pointwise(ops, "log10", [](Z z) { return std::log10(z); });
  pointwise(ops, "log1p", [](Z z) { return std::abs(z) < 0.5 ? 2.0 * std::atanh(z / (z + 2.0)) : std::log(1.0 + z); });
  pointwise(ops, "sigmoid", [](Z z) { return 1.0 / (1.0 + std::exp(-z)); });
  pointwise(ops, "sin", [](Z z) { return std::sin(z); });
  pointwise(ops, "cos", [](Z z) { return std::cos(z); });
  pointwise(ops, "tan", [](Z z) { return std::tan(z); });
  pointwise(ops, "asin", [](Z z) { return std::asin(z); });
  pointwise(ops, "acos", [](Z z) { return std::acos(z); });
  pointwise(ops, "atan", [](Z z) { return std::atan(z); });
  pointwise(ops, "sinh", [](Z z) { return std::sinh(z); });
  pointwise(ops, "cosh", [](Z z) { return std::cosh(z); });
  pointwise(ops, "tanh", [](Z z) { return std::tanh(z); });
  pointwise(ops, "asinh", [](Z z) { return std::asinh(z); });
  pointwise(ops, "acosh", [](Z z) { return std::acosh(z); });
  pointwise(ops, "atanh", [](Z z) { return std::atanh(z); });
  reduction<std::plus<Z>>(ops, "sum");
  reduction<std::multiplies<Z>>(ops, "prod");
}

}  // namespace taper::ir
