// Where a tensor's elements lie. Strides count elements, not bytes, and are never negative; a stride of 0 is how
// broadcasting avoids a copy. Everything here is arithmetic on shapes, shared by the kernels and the compiler.
#pragma once

#include <string>

#include "runtime/tensor/device.h"
#include "runtime/tensor/dims.h"
#include "runtime/tensor/dtype.h"

namespace taper::rt {

// Whether a tensor requires a gradient, and why. It is part of the layout so that compiled code is guarded by it.
enum class Tracking : std::uint8_t { None, Derived, Leaf, Parameter, FrozenParameter };

constexpr bool requiresGradient(Tracking tracking) {
  return tracking != Tracking::None && tracking != Tracking::FrozenParameter;
}

struct Layout {
  // Each raises RuntimeError for sizes that are negative or too large to address.
  static Layout contiguous(DType dtype, const Dims& sizes);
  static Layout dense(DType dtype, const Dims& sizes, const Dims& order);

  std::int64_t rank() const { return sizes.size(); }
  std::int64_t count() const;
  std::int64_t bytes() const { return count() * sizeOf(dtype); }  // Of a dense copy.
  bool isContiguous() const;
  bool isDense() const;         // Contiguous in some order of its dimensions.
  bool overlapsItself() const;  // As an expanded tensor does.
  Promotable promotable() const { return {dtype, sizes.empty() ? Standing::ZeroDimensional : Standing::Dimensioned}; }
  bool liesLike(const Layout& other) const;     // Equal in sizes, and in the strides of those above 1.
  bool hasShapeOf(const Layout& other) const {  // Equal but for tracking.
    return dtype == other.dtype && device == other.device && sizes == other.sizes && strides == other.strides;
  }
  Layout on(Device place) const { return {dtype, sizes, strides, tracking, place}; }
  bool operator==(const Layout&) const = default;

  DType dtype = DType::Float32;
  Dims sizes;
  Dims strides;
  Tracking tracking = Tracking::None;
  Device device = Device::Cpu;
};

std::int64_t checkedCount(const Dims& sizes);

// Raises RuntimeError if the sizes do not broadcast.
Dims broadcast(const Dims& left, const Dims& right);

// The strides that read `layout` as if it had `sizes`. Raises RuntimeError if it does not stretch that way.
Dims broadcastStrides(const Layout& layout, const Dims& sizes);

// The dimensions from outermost to innermost, as PyTorch orders a result: by the first operand that has a preference.
Dims memoryOrder(const Dims& sizes, std::span<const Dims> strides);

// Counts a negative dimension from the end. Raises IndexError. A scalar has the dimension 0.
std::int64_t wrapDimension(std::int64_t dimension, std::int64_t rank);

std::string toString(const Dims& dims);  // "[2, 3]"

}  // namespace taper::rt
