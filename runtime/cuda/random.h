// Random tensors on the GPU. Each function is one draw, which leaves the host's stream where it was.
#pragma once

#include "runtime/tensor/random.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt::cuda {

void drawUniform(const Tensor& target, RandomStream::OnGpu& stream, double low, double high);
void drawNormal(const Tensor& target, RandomStream::OnGpu& stream, double mean, double deviation);
void drawIntegers(const Tensor& target, RandomStream::OnGpu& stream, std::uint64_t low, std::uint64_t range);
void drawPermutation(const Tensor& target, RandomStream::OnGpu& stream);

}  // namespace taper::rt::cuda
