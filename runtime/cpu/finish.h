// What a product or a convolution does to its sums as it stores them, in terms of tensors.
#pragma once

#include "runtime/cpu/dense/kernels.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt {

struct Finish {
  // For sums with this dense layout, whose `channels` are innermost. Copies the tensors if they are laid out otherwise,
  // and raises RuntimeError if they do not suit it.
  dense::Epilogue prepare(const Layout& sums, std::int64_t channels);

  Ref<Tensor> bias;    // One element for each channel, or null.
  Ref<Tensor> addend;  // One for each sum, or null.
  float low = dense::Epilogue().low;
  float high = dense::Epilogue().high;
};

// The tensor itself if its elements lie as they would in `layout`, or else such a copy. The sizes must agree.
Ref<Tensor> laidOutAs(Tensor& tensor, const Layout& layout);

}  // namespace taper::rt
