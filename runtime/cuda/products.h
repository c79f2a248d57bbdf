// Matrix products by cuBLAS, and convolutions by cuDNN. The callers have checked the operands and made the result.
#pragma once

#include "runtime/cpu/convolution.h"

namespace taper::rt::cuda {

// The result is contiguous, and the batches broadcast to it.
void multiply(Tensor& left, Tensor& right, const Tensor& out);

// Over at most three dimensions. The result is contiguous, or else has its channels last.
void convolve(Tensor& input, Tensor& weight, Tensor* bias, const Sliding& sliding, bool hasChannelsLast,
              const Tensor& out);

}  // namespace taper::rt::cuda
