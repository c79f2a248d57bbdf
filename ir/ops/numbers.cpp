#include <cmath>

#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/arithmetic.h"
#include "runtime/compare.h"

namespace taper::ir {
namespace {

void addIntOps(Registry& ops) {
  define(ops, "int.add(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::add(a, b); });
  define(ops, "int.subtract(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::subtract(a, b); });
  define(ops, "int.multiply(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::multiply(a, b); });
  define(ops, "int.divide(a: int, b: int) -> float", kRaises, [](Int a, Int b) { return rt::divide(a, b); });
  define(ops, "int.floordiv(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::floorDivide(a, b); });
  define(ops, "int.modulo(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::modulo(a, b); });
  define(ops, "int.power(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::power(a, b); });
  define(ops, "int.power_modulo(a: int, b: int, m: int) -> int", kRaises,
         [](Int a, Int b, Int m) { return rt::powerModulo(a, b, m); });
  define(ops, "int.shift_left(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::shiftLeft(a, b); });
  define(ops, "int.shift_right(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::shiftRight(a, b); });
  define(ops, "int.round(a: int, digits: int) -> int", kRaises,
         [](Int a, Int digits) { return rt::roundToDigits(a, digits); });
  // It wraps, so only the result has to fit. That is so for the items of a range.
  define(ops, "int.advance(start: int, count: int, step: int) -> int", kPure,
         [](std::uint64_t start, std::uint64_t count, std::uint64_t step) { return start + count * step; });
  define(ops, "int.bit_and(a: int, b: int) -> int", kPure, [](Int a, Int b) { return a & b; });
  define(ops, "int.bit_or(a: int, b: int) -> int", kPure, [](Int a, Int b) { return a | b; });
  define(ops, "int.bit_xor(a: int, b: int) -> int", kPure, [](Int a, Int b) { return a ^ b; });
  define(ops, "int.equal(a: int, b: int) -> bool", kPure, [](Int a, Int b) { return a == b; });
  define(ops, "int.not_equal(a: int, b: int) -> bool", kPure, [](Int a, Int b) { return a != b; });
  define(ops, "int.less(a: int, b: int) -> bool", kPure, [](Int a, Int b) { return a < b; });
  define(ops, "int.less_equal(a: int, b: int) -> bool", kPure, [](Int a, Int b) { return a <= b; });
  define(ops, "int.to_float(a: int) -> float", kPure, [](Int a) { return static_cast<double>(a); });
  define(ops, "int.parse(text: str, base: int) -> int", kRaises,
         [](std::string_view text, Int base) { return rt::parseInt(text, base); });
  define(ops, "bool.invert(a: bool) -> bool", kPure, [](bool a) { return !a; });
}

void addFloatOps(Registry& ops) {
  define(ops, "float.add(a: float, b: float) -> float", kPure, [](double a, double b) { return a + b; });
  define(ops, "float.subtract(a: float, b: float) -> float", kPure, [](double a, double b) { return a - b; });
  define(ops, "float.multiply(a: float, b: float) -> float", kPure, [](double a, double b) { return a * b; });
  define(ops, "float.divide(a: float, b: float) -> float", kRaises,
         [](double a, double b) { return rt::divide(a, b); });
  define(ops, "float.floordiv(a: float, b: float) -> float", kRaises,
         [](double a, double b) { return rt::floorDivide(a, b); });
  define(ops, "float.modulo(a: float, b: float) -> float", kRaises,
         [](double a, double b) { return rt::modulo(a, b); });
  define(ops, "float.power(a: float, b: float) -> float", kRaises, [](double a, double b) { return rt::power(a, b); });
  define(ops, "float.negate(a: float) -> float", kPure, [](double a) { return -a; });
  define(ops, "float.abs(a: float) -> float", kPure, [](double a) { return std::abs(a); });
  define(ops, "float.floor(a: float) -> float", kPure, [](double a) { return std::floor(a); });
  define(ops, "float.round_even(a: float) -> float", kPure, [](double a) { return std::nearbyint(a); });
  define(ops, "float.round(a: float, digits: int) -> float", kRaises,
         [](double a, Int digits) { return rt::roundToDigits(a, digits); });
  define(ops, "float.equal(a: float, b: float) -> bool", kPure, [](double a, double b) { return a == b; });
  define(ops, "float.less(a: float, b: float) -> bool", kPure, [](double a, double b) { return a < b; });
  define(ops, "float.less_equal(a: float, b: float) -> bool", kPure, [](double a, double b) { return a <= b; });
  define(ops, "float.to_int(a: float) -> int", kRaises, [](double a) { return rt::truncate(a); });
  define(ops, "float.parse(text: str) -> float", kRaises, [](std::string_view text) { return rt::parseFloat(text); });
}

}  // namespace

void addNumberOps(Registry& ops) {
  addIntOps(ops);
  addFloatOps(ops);
  // The sign of a - b, exactly, or NaN. Converting a large int to float first would round it.
  define(ops, "number.compare(a: int | float, b: int | float) -> float", kPure,
         [](const rt::Value& a, const rt::Value& b) {
           const std::partial_ordering order = rt::compareNumbers(a, b);
           return order < 0 ? -1.0 : order > 0 ? 1.0 : order == 0 ? 0.0 : std::nan("");
         });
}

}  // namespace taper::ir
