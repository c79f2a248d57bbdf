// The loops that all precompiled kernels share. They walk strided tensors in cache-sized blocks, convert each block to
// the compute type, hand it to an operator's block function and convert back. So an operator is compiled for four
// types and knows nothing of strides, broadcasting or threads.
#pragma once

#include <span>

#include "runtime/tensor/tensor.h"

namespace taper::rt {

inline constexpr std::size_t kMostBlockInputs = 3;

// Elements to read: a tensor's, or one Python number for every place.
struct BlockInput {
  const std::byte* data;
  DType dtype;
  DType roundedTo;  // They pass through this type on their way to the compute type.
};

struct MapKernel {
  void (*function)(const void* const* inputs, void* output, std::int64_t count);
  DType compute;
  DType result;
};

// `strides` has one entry per input, broadcast to the output's sizes.
void mapBlocks(const MapKernel& kernel, std::span<const BlockInput> inputs, std::span<const Dims> strides,
               const Tensor& output);

// Broadcasts a tensor or number into `output`, converting it. They must not overlap, and may be on any devices.
void copyElements(const Value& source, const Tensor& output);

// The tensor itself if it is contiguous, has this dtype and is on the DeviceScope's device, or else such a copy.
Ref<Tensor> contiguousAs(Tensor& tensor, DType dtype);

// A view of the tensor if it is on this device, or else a copy there, with the same strides if they are dense.
Ref<Tensor> movedTo(const Tensor& tensor, Device device);

struct FoldKernel {
  // Combines `count` inputs into as many accumulators `stride` apart, or all into one if that is 0.
  void (*function)(const void* input, void* accumulators, std::int64_t stride, std::int64_t count);
};

// The accumulators have the compute type, and the size 1 in each dimension that is reduced.
void foldBlocks(const FoldKernel& kernel, const Tensor& input, const Tensor& accumulators);

}  // namespace taper::rt
