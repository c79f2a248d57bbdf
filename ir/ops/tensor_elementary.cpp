#include "ir/ops/groups.h"
#include "ir/ops/pointwise.h"
#include "runtime/special.h"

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
constexpr LibraryFunction kLogGamma{"lgamma", rt::logGamma};
constexpr LibraryFunction kDigamma{"digamma", rt::digamma};
constexpr LibraryFunction kZeta{.name = "zeta", .binary = rt::zeta};
constexpr LibraryFunction kLowerGamma{.name = "igamma", .binary = rt::lowerGamma};
constexpr LibraryFunction kUpperGamma{.name = "igammac", .binary = rt::upperGamma};
constexpr LibraryFunction kScaledErfc{"erfcx", rt::scaledErfc};
constexpr LibraryFunction kInverseErf{"erfinv", rt::inverseErf};
constexpr LibraryFunction kNormalQuantile{"ndtri", rt::normalQuantile};
constexpr LibraryFunction kScaledBessel0{"i0e", rt::scaledBessel0};
constexpr LibraryFunction kScaledBessel1{"i1e", rt::scaledBessel1};

}  // namespace

void addElementaryOps(Registry& ops) {
  floating(ops, "tensor.sqrt", [](auto x) { return sqrt(x); });
  floating(ops, "tensor.rsqrt", [](auto x) { return 1 / sqrt(x); });
  floating(ops, "tensor.exp", [](auto x) { return exp(x); });
  floating(ops, "tensor.expm1", [](auto x) { return expm1(x); });
  floating(ops, "tensor.log", [](auto x) { return log(x); });
  floating(ops, "tensor.log1p", [](auto x) { return log1p(x); });
  floating(ops, "tensor.sigmoid", [](auto x) { return sigmoid(x); });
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
  floating(ops, "tensor.lgamma", [](auto x) { return call(kLogGamma, x); });
  floating(ops, "tensor.digamma", [](auto x) { return call(kDigamma, x); });
  floating(ops, "tensor.erfcx", [](auto x) { return call(kScaledErfc, x); });
  floating(ops, "tensor.erfinv", [](auto x) { return call(kInverseErf, x); });
  floating(ops, "tensor.ndtri", [](auto x) { return call(kNormalQuantile, x); });
  floating(ops, "tensor.i0e", [](auto x) { return call(kScaledBessel0, x); });
  floating(ops, "tensor.i1e", [](auto x) { return call(kScaledBessel1, x); });
  floating(ops, "tensor.zeta", [](auto a, auto b) { return call(kZeta, a, b); });
  floating(ops, "tensor.igamma", [](auto a, auto b) { return call(kLowerGamma, a, b); });
  floating(ops, "tensor.igammac", [](auto a, auto b) { return call(kUpperGamma, a, b); });
}

}  // namespace taper::ir
