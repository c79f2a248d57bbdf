#include "ir/ops/groups.h"
#include "ir/ops/pointwise.h"

namespace taper::ir {
namespace {

template <typename Formula>
void floating(Registry& ops, std::string_view name, Formula formula) {
  pointwise<Promotion::IntToFloat>(ops, name, formula);
}

constexpr LibraryFunction kAtan2{.name = "atan2", .binary = std::atan2};
constexpr LibraryFunction kExp2{"exp2", std::exp2};
constexpr LibraryFunction kLog2{"log2", std::log2};
constexpr LibraryFunction kLog10{"log10", std::log10};
constexpr LibraryFunction kErfc{"erfc", std::erfc};
constexpr LibraryFunction kTan{"tan", std::tan};
constexpr LibraryFunction kAsin{"asin", std::asin};
constexpr LibraryFunction kAcos{"acos", std::acos};
constexpr LibraryFunction kAtan{"atan", std::atan};
constexpr LibraryFunction kSinh{"sinh", std::sinh};
constexpr LibraryFunction kCosh{"cosh", std::cosh};
constexpr LibraryFunction kAsinh{"asinh", std::asinh};
constexpr LibraryFunction kAcosh{"acosh", std::acosh};
constexpr LibraryFunction kAtanh{"atanh", std::atanh};
constexpr LibraryFunction kHypot{.name = "hypot", .binary = std::hypot};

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
  floating(ops, "tensor.atan2", [](auto y, auto x) { return call(kAtan2, y, x); });
  floating(ops, "tensor.exp2", [](auto x) { return call(kExp2, x); });
  floating(ops, "tensor.log2", [](auto x) { return call(kLog2, x); });
  floating(ops, "tensor.log10", [](auto x) { return call(kLog10, x); });
  floating(ops, "tensor.erfc", [](auto x) { return call(kErfc, x); });
  floating(ops, "tensor.tan", [](auto x) { return call(kTan, x); });
  floating(ops, "tensor.asin", [](auto x) { return call(kAsin, x); });
  floating(ops, "tensor.acos", [](auto x) { return call(kAcos, x); });
  floating(ops, "tensor.atan", [](auto x) { return call(kAtan, x); });
  floating(ops, "tensor.sinh", [](auto x) { return call(kSinh, x); });
  floating(ops, "tensor.cosh", [](auto x) { return call(kCosh, x); });
  floating(ops, "tensor.asinh", [](auto x) { return call(kAsinh, x); });
  floating(ops, "tensor.acosh", [](auto x) { return call(kAcosh, x); });
  floating(ops, "tensor.atanh", [](auto x) { return call(kAtanh, x); });
  floating(ops, "tensor.hypot", [](auto a, auto b) { return call(kHypot, a, b); });
}

}  // namespace taper::ir
