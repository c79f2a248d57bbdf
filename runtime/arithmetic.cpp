#include "runtime/arithmetic.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string>

#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/text/c_locale.h"

namespace taper::rt {
namespace {

using Wide = __int128;

template <typename Number>
void checkDivisor(Number divisor, std::string_view message) {
  if (divisor == 0) raise(ErrorKind::ZeroDivisionError, "{}", message);
}

std::int64_t narrow(Wide value) {
  if (value < INT64_MIN || value > INT64_MAX) raiseIntOverflow();
  return static_cast<std::int64_t>(value);
}

Wide floorModulo(Wide left, Wide right) { return (left % right + right) % right; }

Wide modularInverse(Wide value, Wide modulus) {
  Wide divisor = modulus;
  Wide coefficient = 1;
  for (Wide next = 0; divisor != 0; std::swap(value, divisor), std::swap(coefficient, next)) {
    coefficient -= value / divisor * next;
    value %= divisor;
  }
  if (value != 1) raise(ErrorKind::ValueError, "base is not invertible for the given modulus");
  return floorModulo(coefficient, modulus);
}

// Lower case, without the spaces around it or the underscores between its digits. Empty if one is misplaced.
std::string numeral(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  const auto isDigit = [&](std::size_t at) { return at < text.size() && isalnum_l(text[at] & 0xFF, cLocale()) != 0; };
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '_') {
      result += static_cast<char>(tolower_l(text[at] & 0xFF, cLocale()));
    } else if (!isDigit(at - 1) || !isDigit(at + 1)) {
      return {};
    }
  }
  return result;
}

}  // namespace

void raiseIntOverflow() { raise(ErrorKind::OverflowError, "the result does not fit in a 64-bit int"); }

double divide(std::int64_t left, std::int64_t right) {
  checkDivisor(right, "division by zero");
  constexpr std::int64_t kExact = std::int64_t{1} << 53;
  if (left == 0 || (left > -kExact && left < kExact && right > -kExact && right < kExact)) {
    return static_cast<double>(left) / static_cast<double>(right);
  }
  // A quotient of at least 63 bits, made odd if it is inexact, rounds to the nearest double.
  const Wide numerator = left < 0 ? -Wide{left} : left;
  const Wide denominator = right < 0 ? -Wide{right} : right;
  const int shift = 63 + std::countl_zero(static_cast<std::uint64_t>(numerator));
  const Wide quotient = (numerator << shift) / denominator | Wide{(numerator << shift) % denominator != 0};
  return std::ldexp(static_cast<double>(quotient), -shift) * ((left < 0) == (right < 0) ? 1 : -1);
}

std::int64_t floorDivide(std::int64_t left, std::int64_t right) {
  checkDivisor(right, "integer division or modulo by zero");
  if (right == -1) return subtract(0, left);
  return left / right - (left % right != 0 && (left < 0) != (right < 0) ? 1 : 0);
}

std::int64_t modulo(std::int64_t left, std::int64_t right) {
  checkDivisor(right, "integer modulo by zero");
  const std::int64_t remainder = right == -1 ? 0 : left % right;
  return remainder != 0 && (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

std::int64_t power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0)
    raise(ErrorKind::ValueError, "an int cannot be raised to a negative power; make one of them a float");
  std::int64_t result = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = multiply(result, base);
    if (exponent > 1) base = multiply(base, base);
  }
  return result;
}

std::int64_t powerModulo(std::int64_t base, std::int64_t exponent, std::int64_t modulus) {
  if (modulus == 0) raise(ErrorKind::ValueError, "pow() 3rd argument cannot be 0");
  const Wide size = modulus < 0 ? -Wide{modulus} : modulus;
  Wide factor = exponent < 0 ? modularInverse(floorModulo(base, size), size) : floorModulo(base, size);
  Wide result = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = result * factor % size;
    factor = factor * factor % size;
  }
  return narrow(floorModulo(result, modulus));
}

std::int64_t shiftLeft(std::int64_t value, std::int64_t count) {
  if (count < 0) raise(ErrorKind::ValueError, "negative shift count");
  return narrow(Wide{value} << std::min<std::int64_t>(count, 64));
}

std::int64_t shiftRight(std::int64_t value, std::int64_t count) {
  if (count < 0) raise(ErrorKind::ValueError, "negative shift count");
  return value >> std::min<std::int64_t>(count, 63);
}

std::int64_t roundToDigits(std::int64_t value, std::int64_t digits) {
  Wide unit = 1;
  for (digits = std::max<std::int64_t>(digits, -20); digits < 0; ++digits) unit *= 10;
  const Wide below = value - floorModulo(value, unit);
  const Wide excess = 2 * (value - below);
  return narrow(excess > unit || (excess == unit && below / unit % 2 != 0) ? below + unit : below);
}

double divide(double left, double right) {
  checkDivisor(right, "float division by zero");
  return left / right;
}

double floorDivide(double left, double right) {
  checkDivisor(right, "float floor division by zero");
  const double remainder = std::fmod(left, right);
  const double quotient = (left - remainder) / right - (remainder != 0 && (remainder < 0) != (right < 0) ? 1 : 0);
  if (quotient == 0) return std::copysign(0.0, left / right);
  const double whole = std::floor(quotient);
  return quotient - whole > 0.5 ? whole + 1 : whole;
}

double modulo(double left, double right) {
  checkDivisor(right, "float modulo by zero");
  const double remainder = std::fmod(left, right);
  if (remainder == 0) return std::copysign(0.0, right);
  return (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

double power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) return result;
  checkDivisor(base, "0.0 cannot be raised to a negative power");
  if (std::isnan(result)) raise(ErrorKind::ValueError, "a negative number to a fractional power is not a float");
  raise(ErrorKind::OverflowError, "Numerical result out of range");
}

// Through decimal text, which rounds the exact value of the float and not a scaled copy.
double roundToDigits(double value, std::int64_t digits) {
  if (!std::isfinite(value) || digits > 330) return value;
  if (digits >= 0) return readDouble(fmt::format("{:.{}f}", value, digits));
  const auto kept = std::ssize(fmt::format("{:.0f}", std::trunc(std::abs(value)))) + digits;
  const double unit = std::pow(10.0, -static_cast<double>(digits));
  if (kept <= 0) return std::copysign(std::abs(value) > unit / 2 ? unit : 0.0, value);
  const double result = readDouble(fmt::format("{:.{}e}", value, kept - 1));
  if (std::isinf(result)) raise(ErrorKind::OverflowError, "rounded value too large to represent");
  return result;
}

std::int64_t truncate(double value) {
  if (std::isnan(value)) raise(ErrorKind::ValueError, "cannot convert float NaN to integer");
  if (std::isinf(value)) raise(ErrorKind::OverflowError, "cannot convert float infinity to integer");
  if (value < -0x1p63 || value >= 0x1p63) raiseIntOverflow();
  return static_cast<std::int64_t>(value);
}

std::int64_t parseInt(std::string_view text, std::int64_t base) {
  if (base != 0 && (base < 2 || base > 36)) raise(ErrorKind::ValueError, "int() base must be >= 2 and <= 36, or 0");
  const std::string cleaned = numeral(text);
  std::string_view digits = cleaned;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  const int prefixed = digits.starts_with("0x") ? 16 : digits.starts_with("0o") ? 8 : digits.starts_with("0b") ? 2 : 10;
  const int radix = base == 0 ? prefixed : static_cast<int>(base);
  if (prefixed != 10 && radix == prefixed) digits.remove_prefix(2);
  std::uint64_t magnitude = 0;
  const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), magnitude, radix);
  const bool leadingZero = base == 0 && radix == 10 && digits.starts_with('0') && magnitude != 0;
  if (digits.empty() || end != digits.data() + digits.size() || leadingZero) {
    raise(ErrorKind::ValueError, "invalid literal for int() with base {}: {}", base, quote(text));
  }
  if (status != std::errc()) raiseIntOverflow();
  return narrow(negative ? -Wide{magnitude} : Wide{magnitude});
}

double parseFloat(std::string_view text) {
  const std::string cleaned = numeral(text);
  char* end = nullptr;
  const double value = readDouble(cleaned, &end);
  if (cleaned.empty() || end != cleaned.data() + cleaned.size() || cleaned.find_first_of("x(") != std::string::npos) {
    raise(ErrorKind::ValueError, "could not convert string to float: {}", quote(text));
  }
  return value;
}

}  // namespace taper::rt
