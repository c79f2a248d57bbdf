// A tensor in the host's memory. Copies of a Tensor share its elements.
#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "taper/export.h"

namespace taper {

// clang-format off
enum class DType : std::uint8_t {
  Bool,
  UInt8, Int8, Int16, Int32, Int64, UInt16, UInt32, UInt64,
  Float16, BFloat16, Float32, Float64,
  Complex64, Complex128,
};
// clang-format on

TAPER_API std::string_view nameOf(DType dtype);  // "float32"
TAPER_API std::size_t sizeOf(DType dtype);

template <typename T>
consteval DType dtypeOf() {
  using Element = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<Element, bool>) {
    return DType::Bool;
  } else if constexpr (std::is_integral_v<Element>) {
    constexpr DType kSigned[] = {DType::Int8, DType::Int16, DType::Int32, DType::Int32, DType::Int64};
    constexpr DType kUnsigned[] = {DType::UInt8, DType::UInt16, DType::UInt32, DType::UInt32, DType::UInt64};
    return (std::is_signed_v<Element> ? kSigned : kUnsigned)[sizeof(Element) / 2];
  } else if constexpr (std::is_same_v<Element, float> || std::is_same_v<Element, double>) {
    return sizeof(Element) == sizeof(float) ? DType::Float32 : DType::Float64;
  } else {
    static_assert(std::is_same_v<Element, std::complex<float>> || std::is_same_v<Element, std::complex<double>>,
                  "no dtype has elements of this type");
    return sizeof(Element) == sizeof(std::complex<float>) ? DType::Complex64 : DType::Complex128;
  }
}

// Sizes or strides, as an argument: a list in braces, a vector or a span.
class Dims : public std::span<const std::int64_t> {
 public:
  Dims() = default;
  Dims(const std::initializer_list<std::int64_t>& values) : span(values.begin(), values.size()) {}
  Dims(std::span<const std::int64_t> values) : span(values) {}
  Dims(const std::vector<std::int64_t>& values) : span(values) {}
};

// Each function throws taper::Error for an argument that makes no sense.
class TAPER_API Tensor {
 public:
  struct Buffer {
    const void* address = nullptr;
    DType dtype = DType::Float32;
    bool isReadOnly = false;
    std::shared_ptr<void> owner;
  };

  static Tensor zeros(Dims shape, DType dtype = DType::Float32);

  // Views the caller's memory, with no copy. Strides count elements, and none means contiguous.
  //
  // A script's writes show in the memory, unless it is const. With no owner it has to last only for the calls that get
  // the tensor: what a model keeps of it is copied as the call ends.
  template <typename T>
  static Tensor wrap(T* elements, Dims shape, Dims strides = {}, std::shared_ptr<void> owner = {}) {
    return wrap(Buffer{elements, dtypeOf<T>(), std::is_const_v<T>, std::move(owner)}, shape, strides);
  }
  static Tensor wrap(Buffer buffer, Dims shape, Dims strides = {});

  // Takes over the elements.
  template <typename T>
  static Tensor of(std::vector<T> elements, Dims shape) {
    if constexpr (std::is_same_v<T, bool>) {
      return of(std::vector<std::uint8_t>(elements.begin(), elements.end()), shape).to(DType::Bool);
    } else {
      requireCount(shape, elements.size());
      const auto owner = std::make_shared<std::vector<T>>(std::move(elements));
      return wrap(owner->data(), shape, {}, owner);
    }
  }
  template <typename T>
  static Tensor of(std::vector<T> elements) {
    const auto count = static_cast<std::int64_t>(elements.size());
    return of(std::move(elements), {count});
  }

  DType dtype() const;
  std::span<const std::int64_t> shape() const;
  std::span<const std::int64_t> strides() const;
  std::int64_t count() const;
  bool isContiguous() const;
  bool isReadOnly() const;

  // Of the first element. The rest follow the strides.
  void* address() const;

  // T is the dtype's own type, and the tensor is contiguous.
  template <typename T>
  std::span<T> elements() const {
    return {static_cast<T*>(checkedAddress(dtypeOf<T>(), !std::is_const_v<T>)), static_cast<std::size_t>(count())};
  }

  // Each is the tensor itself if that is contiguous and of the dtype, and otherwise a copy that is.
  Tensor contiguous() const { return to(dtype()); }
  Tensor to(DType dtype) const;

  // In row-major order, converted to T.
  template <typename T>
  std::vector<T> toVector() const {
    const Tensor converted = to(dtypeOf<T>());
    const std::span<const T> all = converted.elements<const T>();
    return {all.begin(), all.end()};
  }

  std::string toString() const;  // As PyTorch prints it.

  struct Data;
  explicit Tensor(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  const Data& data() const { return *data_; }

 private:
  static void requireCount(Dims shape, std::size_t count);
  void* checkedAddress(DType dtype, bool writes) const;

  std::shared_ptr<const Data> data_;
};

}  // namespace taper
