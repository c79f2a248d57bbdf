#include <cmath>

#include "ir/bind.h"
#include "runtime/sequences.h"
#include "runtime/text/c_locale.h"
#include "stdlib/native/bindings.h"

namespace taper::stdlib {
namespace {

using rt::ErrorKind;

// What an infinite result from finite arguments means.
enum class Infinity : std::uint8_t { Overflow, Pole };

double checked(double result, double x, double y, Infinity infinity) {
  const bool infinite = std::isinf(result) && std::isfinite(x) && std::isfinite(y);
  if ((std::isnan(result) && !std::isnan(x) && !std::isnan(y)) || (infinite && infinity == Infinity::Pole)) {
    rt::raise(ErrorKind::ValueError, "math domain error");
  }
  if (infinite) rt::raise(ErrorKind::OverflowError, "math range error");
  return result;
}

template <double (*Function)(double)>
void unary(ir::Registry& ops, std::string_view signature) {
  // Between -1 and 1 nothing here overflows, so an infinity is a pole.
  const auto body = [](double x) {
    return checked(Function(x), x, x, std::abs(x) <= 1 ? Infinity::Pole : Infinity::Overflow);
  };
  ops.add({.signature = signature,
           .effects = ir::kRaises,
           .kernel = ir::binding::kernel<std::remove_const_t<decltype(body)>>,
           .real = Function});
}

template <double (*Function)(double, double)>
void binary(ir::Registry& ops, std::string_view signature) {
  define(ops, signature, ir::kRaises, [](double x, double y) {
    return checked(Function(x, y), x, y, x == 0 ? Infinity::Pole : Infinity::Overflow);
  });
}

double norm(const rt::List& coordinates) {
  long double squares = 0;
  for (const rt::Value& coordinate : coordinates.items()) {
    if (std::isinf(coordinate.asFloat())) return std::abs(coordinate.asFloat());
    squares += static_cast<long double>(coordinate.asFloat()) * coordinate.asFloat();
  }
  return static_cast<double>(std::sqrt(squares));
}

// The digits have no sign and no prefix.
double parseHexadecimal(std::string_view digits) {
  const std::string text = fmt::format("0x{}", digits);
  char* end = nullptr;
  const double value = rt::readDouble(text, &end);
  if (end != text.c_str() + text.size()) rt::raise(ErrorKind::ValueError, "invalid hexadecimal floating-point string");
  if (std::isinf(value)) rt::raise(ErrorKind::OverflowError, "hexadecimal value too large to represent as a float");
  return value;
}

}  // namespace

void addMathBindings(ir::Registry& ops) {
  unary<std::sqrt>(ops, "math.sqrt(x: float) -> float");
  unary<std::cbrt>(ops, "math.cbrt(x: float) -> float");
  unary<std::exp>(ops, "math.exp(x: float) -> float");
  unary<std::exp2>(ops, "math.exp2(x: float) -> float");
  unary<std::expm1>(ops, "math.expm1(x: float) -> float");
  unary<std::log2>(ops, "math.log2(x: float) -> float");
  unary<std::log10>(ops, "math.log10(x: float) -> float");
  unary<std::log1p>(ops, "math.log1p(x: float) -> float");
  unary<std::sin>(ops, "math.sin(x: float) -> float");
  unary<std::cos>(ops, "math.cos(x: float) -> float");
  unary<std::tan>(ops, "math.tan(x: float) -> float");
  unary<std::asin>(ops, "math.asin(x: float) -> float");
  unary<std::acos>(ops, "math.acos(x: float) -> float");
  unary<std::atan>(ops, "math.atan(x: float) -> float");
  unary<std::sinh>(ops, "math.sinh(x: float) -> float");
  unary<std::cosh>(ops, "math.cosh(x: float) -> float");
  unary<std::tanh>(ops, "math.tanh(x: float) -> float");
  unary<std::asinh>(ops, "math.asinh(x: float) -> float");
  unary<std::acosh>(ops, "math.acosh(x: float) -> float");
  unary<std::atanh>(ops, "math.atanh(x: float) -> float");
  unary<std::erf>(ops, "math.erf(x: float) -> float");
  unary<std::erfc>(ops, "math.erfc(x: float) -> float");
  unary<std::log>(ops, "math.log(x: float) -> float");
  binary<std::atan2>(ops, "math.atan2(x: float, y: float) -> float");
  binary<std::hypot>(ops, "math.hypot(x: float, y: float) -> float");
  binary<std::pow>(ops, "math.pow(x: float, y: float) -> float");
  binary<std::fmod>(ops, "math.fmod(x: float, y: float) -> float");
  binary<std::remainder>(ops, "math.remainder(x: float, y: float) -> float");
  binary<std::copysign>(ops, "math.copysign(x: float, y: float) -> float");
  binary<std::nextafter>(ops, "math.nextafter(x: float, y: float) -> float");
  define(ops, "math.norm(coordinates: list[T]) -> float", ir::kReads,
         [](rt::List& coordinates) { return norm(coordinates); });
  define(ops, "math.ldexp(x: float, exponent: int) -> float", ir::kRaises, [](double x, ir::Int exponent) {
    return checked(std::ldexp(x, static_cast<int>(std::clamp<ir::Int>(exponent, -10000, 10000))), x, x,
                   Infinity::Overflow);
  });
  define(ops, "math.product_error(x: float, y: float) -> float", ir::kPure,
         [](double x, double y) { return std::fma(x, y, -(x * y)); });
  define(ops, "math.parse_hexadecimal(digits: str) -> float", ir::kRaises,
         [](std::string_view digits) { return parseHexadecimal(digits); });
  define(ops, "math.exponent(x: float) -> int", ir::kPure,
         [](double x) { return x != 0 && std::isfinite(x) ? std::ilogb(x) + 1 : 0; });
}

}  // namespace taper::stdlib
