// Makes a pointwise operator's whole registry entry from its formula:
//   pointwise<Promotion::IntToFloat>(ops, "tensor.sigmoid", [](auto x) { return 1 / (1 + exp(-x)); });
// Its operands are tensors or Python numbers, which broadcast and promote as in PyTorch.
#pragma once

#include "ir/elementary.h"
#include "ir/op.h"
#include "ir/tensor_rule.h"
#include "runtime/cpu/isa.h"

namespace taper::ir {

void addPointwise(Registry& ops, std::string_view name, std::size_t arity, const TensorRule& rule);

namespace formula {

template <typename Formula, typename X = lanes::Lane<float>>
constexpr std::size_t kArity = std::is_invocable_v<Formula, X>      ? 1
                               : std::is_invocable_v<Formula, X, X> ? 2
                                                                    : 3;

template <typename Formula, typename T, std::size_t... Index>
struct Compiled {
  using Result = typename decltype(Formula()(lanes::Lane<T>{Index}...))::Element;

  static ScalarId build(ScalarGraph& graph, std::span<const ScalarId> operands) {
    return Formula()(lanes::Symbol<T>{&graph, operands[Index]}...).id;
  }

  [[gnu::always_inline]] static void loop(const void* const* inputs, void* output, std::int64_t count) {
    const std::array sources{static_cast<const T*>(inputs[Index])...};
    auto* __restrict results = static_cast<Result*>(output);
    for (std::int64_t at = 0; at < count; ++at) results[at] = Formula()(lanes::Lane<T>{sources[Index][at]}...).value;
  }

  [[gnu::flatten]] static void narrow(const void* const* inputs, void* output, std::int64_t count) {
    loop(inputs, output, count);
  }

  TAPER_WIDE_VECTORS [[gnu::flatten]] static void wide(const void* const* inputs, void* output, std::int64_t count) {
    loop(inputs, output, count);
  }
};

template <typename Formula, typename T, std::size_t... Index>
TensorRule::Formula compile(std::index_sequence<Index...> /*operands*/) {
  using Code = Compiled<Formula, T, Index...>;
  return {Code::build, rt::hasWideVectors() ? Code::wide : Code::narrow};
}

}  // namespace formula

template <Promotion Promotes, Hazard Avoids = Hazard::None, typename Formula>
TensorRule& pointwise(Registry& ops, std::string_view name, Formula /*formula*/) {
  using Sample = lanes::Lane<std::conditional_t<Promotes == Promotion::Integral, std::int64_t, float>>;
  constexpr auto kOperands = std::make_index_sequence<formula::kArity<Formula, Sample>>();
  static TensorRule rule{TensorRule::Kind::Pointwise, Promotes, Avoids};
  if constexpr (Promotes != Promotion::IntToFloat)
    rule.formulas[0] = formula::compile<Formula, std::int64_t>(kOperands);
  if constexpr (Promotes != Promotion::Integral) {
    rule.formulas[1] = formula::compile<Formula, float>(kOperands);
    rule.formulas[2] = formula::compile<Formula, double>(kOperands);
  }
  addPointwise(ops, name, kOperands.size(), rule);
  return rule;
}

// As in PyTorch, a NaN on either side wins.
inline constexpr auto kMaximum = [](auto a, auto b) { return select(notEqual(b, b), b, select(a < b, b, a)); };
inline constexpr auto kMinimum = [](auto a, auto b) { return select(notEqual(b, b), b, select(b < a, b, a)); };

}  // namespace taper::ir
