#include "ir/ops/groups.h"
#include "ir/ops/pointwise.h"

namespace taper::ir {
namespace {

template <typename Formula>
void floating(Registry& ops, std::string_view name, Formula formula) {
  pointwise<Promotion::IntToFloat>(ops, name, formula);
}

template <double (*Function)(double)>
constexpr auto kLibrary = [](auto x) { return lanes::call<Function>(x); };

}  // namespace

void addElementaryOps(Registry& ops) {
  floating(ops, "tensor.sqrt", [](auto x) { return sqrt(x); });
  floating(ops, "tensor.rsqrt", [](auto x) { return 1 / sqrt(x); });
  floating(ops, "tensor.exp", [](auto x) { return exp(x); });
  floating(ops, "tensor.expm1", [](auto x) { return expm1(x); });
  floating(ops, "tensor.log", [](auto x) { return log(x); });
  floating(ops, "tensor.log1p", [](auto x) { return log1p(x); });
  floating(ops, "tensor.sigmoid", [](auto x) { return 1 / (1 + exp(-x)); });
  floating(ops, "tensor.tanh", [](auto x) { return tanh(x); });
  floating(ops, "tensor.erf", [](auto x) { return erf(x); });
  floating(ops, "tensor.sin", [](auto x) { return sin(x); });
  floating(ops, "tensor.cos", [](auto x) { return cos(x); });
  floating(ops, "tensor.atan2", [](auto y, auto x) { return call(std::atan2, y, x); });
  floating(ops, "tensor.exp2", kLibrary<std::exp2>);
  floating(ops, "tensor.log2", kLibrary<std::log2>);
  floating(ops, "tensor.log10", kLibrary<std::log10>);
  floating(ops, "tensor.erfc", kLibrary<std::erfc>);
  floating(ops, "tensor.tan", kLibrary<std::tan>);
  floating(ops, "tensor.asin", kLibrary<std::asin>);
  floating(ops, "tensor.acos", kLibrary<std::acos>);
  floating(ops, "tensor.atan", kLibrary<std::atan>);
  floating(ops, "tensor.sinh", kLibrary<std::sinh>);
  floating(ops, "tensor.cosh", kLibrary<std::cosh>);
}

}  // namespace taper::ir
