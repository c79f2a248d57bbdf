// Python's arithmetic on 64-bit ints and on floats. An int that does not fit raises OverflowError; it never wraps.
#pragma once

#include <cstdint>
#include <string_view>

namespace taper::rt {

[[noreturn]] void raiseIntOverflow();

inline std::int64_t add(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (__builtin_add_overflow(left, right, &result)) raiseIntOverflow();
  return result;
}

inline std::int64_t subtract(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (__builtin_sub_overflow(left, right, &result)) raiseIntOverflow();
  return result;
}

inline std::int64_t multiply(std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (__builtin_mul_overflow(left, right, &result)) raiseIntOverflow();
  return result;
}

double divide(std::int64_t left, std::int64_t right);
std::int64_t floorDivide(std::int64_t left, std::int64_t right);
std::int64_t modulo(std::int64_t left, std::int64_t right);
std::int64_t power(std::int64_t base, std::int64_t exponent);
std::int64_t powerModulo(std::int64_t base, std::int64_t exponent, std::int64_t modulus);
std::int64_t shiftLeft(std::int64_t value, std::int64_t count);
std::int64_t shiftRight(std::int64_t value, std::int64_t count);
std::int64_t roundToDigits(std::int64_t value, std::int64_t digits);

double divide(double left, double right);
double floorDivide(double left, double right);
double modulo(double left, double right);
double power(double base, double exponent);
double roundToDigits(double value, std::int64_t digits);
std::int64_t truncate(double value);

// `int(text, base)` and `float(text)`.
std::int64_t parseInt(std::string_view text, std::int64_t base);
double parseFloat(std::string_view text);

}  // namespace taper::rt
