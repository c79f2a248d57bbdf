// Element types, conversions between them, and PyTorch's type promotion.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "runtime/value.h"

namespace taper::rt {

// Within the integers and within the floats, a later type holds more.
enum class DType : std::uint8_t { Bool, UInt8, Int8, Int16, Int32, Int64, Float16, BFloat16, Float32, Float64 };

std::string_view nameOf(DType dtype);  // "float32"
std::optional<DType> dtypeNamed(std::string_view name);

constexpr bool isFloating(DType dtype) { return dtype >= DType::Float16; }

constexpr std::int64_t sizeOf(DType dtype) {
  constexpr std::int64_t kSizes[] = {1, 1, 1, 2, 4, 8, 2, 2, 4, 8};
  return kSizes[static_cast<int>(dtype)];
}

// Arithmetic is done in one of three types, and the result is converted back.
constexpr DType computeType(DType dtype) {
  return !isFloating(dtype) ? DType::Int64 : dtype == DType::Float64 ? DType::Float64 : DType::Float32;
}

// An operand of lower standing changes the result's type only by being of a higher kind: bool, integer, float.
enum class Standing : std::uint8_t { PythonScalar, ZeroDimensional, Dimensioned };
struct Promotable {
  DType dtype;
  Standing standing;
};

DType promote(DType left, DType right);
DType promote(std::span<const Promotable> operands);

// The type that a Python bool, int or float has among tensors.
constexpr DType defaultType(Tag scalar) {
  return scalar == Tag::Bool ? DType::Bool : scalar == Tag::Int ? DType::Int64 : DType::Float32;
}

// The type that holds a Python bool, int or float exactly.
constexpr DType exactType(Tag scalar) { return scalar == Tag::Float ? DType::Float64 : defaultType(scalar); }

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

// Defined for every value: integers wrap, and a float beyond int64 is its lowest value, as on x86.
template <typename To, typename From>
To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_class_v<From>) {
    return convert<To>(value.widened());
  } else if constexpr (std::is_class_v<To>) {
    return To::of(static_cast<float>(value));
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
    case DType::Float16: return visit(Float16{});
    case DType::BFloat16: return visit(BFloat16{});
    case DType::Float32: return visit(float{});
    default: return visit(double{});
  }
}

Value loadElement(const std::byte* address, DType dtype);
void storeElement(std::byte* address, DType dtype, const Value& number);

}  // namespace taper::rt
