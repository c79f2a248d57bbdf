// Pointwise operators, copies, reductions and scans on the GPU. The callers have checked the operands and made the
// result.
#pragma once

#include <span>

#include "runtime/tensor/tensor.h"

namespace taper::rt::cuda {

struct Formula {
  DType compute;
  std::string_view source;  // Defines `formula`, a function of three values of that type.
};

struct MapOperand {
  Value value;  // A tensor on the GPU, or a number or a tensor of no dimensions on the host.
  DType roundedTo;
};

void map(const Formula& formula, std::span<const MapOperand> operands, const Tensor& output);

// As rt::copyElements, where at least one of the two is on the GPU.
void copy(const Value& source, const Tensor& output);

void iota(const Tensor& output);

// The accumulators are contiguous, have the compute type, and have the size 1 in each dimension that is reduced.
void fold(const Formula& formula, const Value& identity, const Tensor& input, const Tensor& accumulators);

// In place. The values are contiguous and have the compute type.
void scan(const Formula& formula, const Value& identity, const Tensor& values, std::int64_t dimension);

}  // namespace taper::rt::cuda
