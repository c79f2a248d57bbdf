// Reading and writing the places that index tensors name. Gathering, scattering and embedding are all cases of these.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

// What an index may be, and what one that is out of range raises.
enum class Bounds : std::uint8_t {
  Wrapping,        // A negative one counts from the end. IndexError.
  Natural,         // IndexError.
  NaturalRuntime,  // RuntimeError.
};

// Integer tensors that broadcast together and stand for consecutive dimensions of another, from `first` on.
struct Indices {
  std::int64_t first;
  std::span<const Value> tensors;
  Bounds bounds;
};

// The indexed dimensions are replaced by those of the indices.
Ref<Tensor> take(const Tensor& input, const Indices& indices);

enum class Combine : std::uint8_t { Replace, Add, Multiply, Maximum, Minimum };

// `values` broadcasts to what `take` would give. Nothing is written unless every index is in range.
void put(Tensor& target, const Indices& indices, const Value& values, Combine combine);

// One row of indices for each true element of a bool tensor, in order.
Ref<Tensor> nonzero(Tensor& mask);

}  // namespace taper::rt
