// Element types, conversions between them, and PyTorch's type promotion.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "runtime/value.h"

namespace taper::rt {

// Within each kind a later type holds more, apart from the wide unsigned integers, which promote with no other integer.
// clang-format off
enum class DType : std::uint8_t {
  Bool,
  UInt8, Int8, Int16, Int32, Int64, UInt16, UInt32, UInt64,
  Float16, BFloat16, Float32, Float64,
  Complex64, Complex128,
};
// clang-format on

std::string_view nameOf(DType dtype);  // "float32"
std::optional<DType> dtypeNamed(std::string_view name);

constexpr bool isFloating(DType dtype) { return dtype >= DType::Float16 && dtype <= DType::Float64; }
constexpr bool isComplex(DType dtype) { return dtype >= DType::Complex64; }
constexpr bool isInexact(DType dtype) { return dtype >= DType::Float16; }
constexpr bool isWideUnsigned(DType dtype) { return dtype >= DType::UInt16 && dtype <= DType::UInt64; }

// The type of a complex number's parts. Any other type is its own.
constexpr DType realType(DType dtype) {
  return dtype == DType::Complex64 ? DType::Float32 : dtype == DType::Complex128 ? DType::Float64 : dtype;
}

constexpr std::int64_t sizeOf(DType dtype) {
  constexpr std::int64_t kSizes[] = {1, 1, 1, 2, 4, 8, 2, 4, 8, 2, 2, 4, 8, 8, 16};
  return kSizes[static_cast<int>(dtype)];
}

// Arithmetic is done in one of four types, and the result is converted back.
constexpr DType computeType(DType dtype) {
  if (!isFloating(dtype)) return isComplex(dtype) ? DType::Complex128 : DType::Int64;
  return dtype == DType::Float64 ? DType::Float64 : DType::Float32;
}

// The thread's settings that decide the types of results. Compiled code is guarded by them.
struct Mode {
  bool records() const { return keepsTape && tracksGradients; }

  DType defaultFloat = DType::Float32;
  bool tracksGradients = true;
  bool keepsTape = false;  // Only a program that may ask for a derivative pays for one.
};
inline thread_local Mode mode;

// An operand of lower standing changes the result's type only by being of a higher kind: bool, integer, float, complex.
enum class Standing : std::uint8_t { PythonScalar, ZeroDimensional, Dimensioned };
struct Promotable {
  DType dtype;
  Standing standing;
};

DType promote(DType left, DType right);
DType promote(std::span<const Promotable> operands);

// The type that a Python bool, int or float has among tensors.
inline DType defaultType(Tag scalar) {
  return scalar == Tag::Bool ? DType::Bool : scalar == Tag::Int ? DType::Int64 : mode.defaultFloat;
}

// The type that holds a Python bool, int or float exactly.
inline DType exactType(Tag scalar) { return scalar == Tag::Float ? DType::Float64 : defaultType(scalar); }

struct Float16 {
  static Float16 of(float value);
  float widened() const;

  std::uint16_t bits;
};

struct BFloat16 {
  static BFloat16 of(float value) {
    const auto wide = std::bit_cast<std::uint32_t>(value);
    return {static_cast<std::uint16_t>(std::isnan(value) ? 0x7FC0 : (wide + 0x7FFF + (wide >> 16U & 1U)) >> 16U)};
  }
  float widened() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

  std::uint16_t bits;
};

// Laid out as std::complex, whose header is too heavy to be here.
template <typename T>
struct Complex {
  T real;
  T imaginary;
};

template <typename T>
inline constexpr bool kIsComplex = std::is_same_v<T, Complex<float>> || std::is_same_v<T, Complex<double>>;

// Defined for every value: integers wrap, and a float beyond int32 or int64 is that type's lowest value, as on x86.
template <typename To, typename From>
To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (kIsComplex<To> && kIsComplex<From>) {
    return {convert<decltype(To::real)>(value.real), convert<decltype(To::real)>(value.imaginary)};
  } else if constexpr (kIsComplex<To>) {
    return {convert<decltype(To::real)>(value), 0};
  } else if constexpr (kIsComplex<From>) {
    return convert<To>(std::is_same_v<To, bool> && value.real == 0 ? value.imaginary : value.real);
  } else if constexpr (std::is_class_v<From>) {
    return convert<To>(value.widened());
  } else if constexpr (std::is_class_v<To>) {
    return To::of(static_cast<float>(value));
  } else if constexpr (std::is_floating_point_v<From> && std::is_same_v<To, std::int32_t>) {
    return std::abs(value) < 0x1p31F ? static_cast<To>(value) : INT32_MIN;
  } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> && !std::is_same_v<To, bool>) {
    return static_cast<To>(std::abs(value) < 0x1p63F ? static_cast<std::int64_t>(value) : INT64_MIN);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): int8 is a number here.
  }
}

// Calls `visit` with a zero of the C++ type that stores the dtype.
template <typename Visit>
decltype(auto) withElementType(DType dtype, Visit&& visit) {
  switch (dtype) {
    case DType::Bool: return visit(bool{});
    case DType::UInt8: return visit(std::uint8_t{});
    case DType::Int8: return visit(std::int8_t{});
    case DType::Int16: return visit(std::int16_t{});
    case DType::Int32: return visit(std::int32_t{});
    case DType::Int64: return visit(std::int64_t{});
    case DType::UInt16: return visit(std::uint16_t{});
    case DType::UInt32: return visit(std::uint32_t{});
    case DType::UInt64: return visit(std::uint64_t{});
    case DType::Complex64: return visit(Complex<float>{});
    case DType::Complex128: return visit(Complex<double>{});
    case DType::Float16: return visit(Float16{});
    case DType::BFloat16: return visit(BFloat16{});
    case DType::Float32: return visit(float{});
    default: return visit(double{});
  }
}

// Raises RuntimeError for a complex element, and OverflowError for one beyond int64.
Value loadElement(const std::byte* address, DType dtype);
void storeElement(std::byte* address, DType dtype, const Value& number);

}  // namespace taper::rt
