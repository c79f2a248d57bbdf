#include "runtime/tensor/dtype.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/error.h"

namespace taper::rt {
namespace {

constexpr auto kNames =
    std::to_array<std::string_view>({"bool", "uint8", "int8", "int16", "int32", "int64", "uint16", "uint32", "uint64",
                                     "float16", "bfloat16", "float32", "float64", "complex64", "complex128"});

int kindOf(DType dtype) { return isComplex(dtype) ? 3 : isFloating(dtype) ? 2 : dtype == DType::Bool ? 0 : 1; }

}  // namespace

std::string_view nameOf(DType dtype) { return kNames[static_cast<std::size_t>(dtype)]; }

std::optional<DType> dtypeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  return found == kNames.end() ? std::nullopt : std::optional(static_cast<DType>(found - kNames.begin()));
}

DType promote(DType left, DType right) {
  const auto [lower, higher] = std::minmax(left, right);
  if (lower == DType::UInt8 && higher == DType::Int8) return DType::Int16;
  if (lower == DType::Float16 && higher == DType::BFloat16) return DType::Float32;
  if (lower == DType::Float64 && higher == DType::Complex64) return DType::Complex128;
  if (isWideUnsigned(higher) && lower != higher && lower != DType::Bool)
    raise(ErrorKind::RuntimeError, "there is no promotion between {} and {}", nameOf(lower), nameOf(higher));
  return higher;
}

DType promote(std::span<const Promotable> operands) {
  std::array<DType, 3> byStanding{};
  for (const auto [dtype, standing] : operands) {
    DType& slot = byStanding[static_cast<std::size_t>(standing)];
    slot = promote(slot, dtype);
  }
  DType result = byStanding[2];
  for (const DType lesser : {byStanding[1], byStanding[0]}) {
    if (kindOf(lesser) <= kindOf(result)) continue;
    // A float keeps its precision when it becomes complex.
    result = isFloating(result) ? promote(result, DType::Complex64) : lesser;
  }
  return result;
}

Float16 Float16::of(float value) {
  const std::uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  const float magnitude = std::abs(value);
  std::uint32_t rest = std::isnan(value) ? 0x7E00 : 0x7C00;
  if (magnitude < 0x1p-14F) {
    rest = static_cast<std::uint32_t>(std::nearbyint(magnitude * 0x1p24F));
  } else if (magnitude < 65520.0F) {
    const std::uint32_t rebiased = std::bit_cast<std::uint32_t>(magnitude) - (112U << 23U);
    rest = (rebiased + 0xFFF + (rebiased >> 13U & 1U)) >> 13U;
  }
  return {static_cast<std::uint16_t>(sign | rest)};
}

float Float16::widened() const {
  const std::uint32_t rest = (bits & 0x7FFFU) << 13U;
  const bool finite = (bits & 0x7C00U) != 0x7C00U;
  const float magnitude = finite ? std::bit_cast<float>(rest) * 0x1p112F : std::bit_cast<float>(rest | 0x7F800000U);
  return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

Value loadElement(const std::byte* address, DType dtype) {
  if (isComplex(dtype)) raise(ErrorKind::RuntimeError, "a complex tensor cannot be converted to a real number");
  return withElementType(dtype, [&](auto element) {
    std::memcpy(&element, address, sizeof element);
    if (isFloating(dtype)) return Value::ofFloat(convert<double>(element));
    if (dtype == DType::UInt64 && convert<std::int64_t>(element) < 0)
      raise(ErrorKind::OverflowError, "{} does not fit in 64-bit int", convert<std::uint64_t>(element));
    return dtype == DType::Bool ? Value::ofBool(convert<bool>(element)) : Value::ofInt(convert<std::int64_t>(element));
  });
}

void storeElement(std::byte* address, DType dtype, const Value& number) {
  withElementType(dtype, [&]<typename T>(T element) {
    element = number.isIntegral() ? convert<T>(number.asInt()) : convert<T>(number.asFloat());
    std::memcpy(address, &element, sizeof element);
  });
}

}  // namespace taper::rt
