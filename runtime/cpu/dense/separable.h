// A depthwise convolution, with the 1 by 1 convolutions that may come before and after it. They run together, a few
// rows at a time, so that the wide images between them never leave the cache.
#pragma once

#include <optional>

#include "runtime/cpu/dense/product.h"

namespace taper::rt::dense {

struct Pointwise {
  PackedMatrix weights;
  Epilogue epilogue;
};

// The images have their channels innermost. Only the last convolution's epilogue may have an addend, and with one
// before it the window has no dilation.
struct Separable {
  static constexpr Int kTallestWindow = 64;

  void convolve(const float* input, float* out) const;

  std::optional<Pointwise> before;
  DepthwiseRow row;  // Without its inputs and output.
  std::optional<Pointwise> after;
  Int images;
  Int inputHeight;
  Int outputHeight;
  Int stride;  // These three are down the image.
  Int dilation;
  Int padding;
};

}  // namespace taper::rt::dense
