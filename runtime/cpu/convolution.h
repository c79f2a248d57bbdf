// Float32 convolutions over any number of dimensions. They compute with the channels innermost, where a convolution
// is a matrix product whose rows are windows of the input.
#pragma once

#include <vector>

#include "runtime/cpu/dense/product.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt {

// How a window moves. There is one entry for each dimension after the channels.
struct Sliding {
  // Raises RuntimeError if the operands do not suit each other.
  Dims outputSizes(const Dims& input, const Dims& weight) const;

  Dims stride;
  Dims padding;
  Dims dilation;
  std::int64_t groups = 1;
};

// A contiguous layout, but with dimension 1 innermost.
Layout channelsLast(DType dtype, const Dims& sizes);

// Weights that are laid out once, for many inputs. No size may be 0.
class Convolution {
 public:
  Convolution(Tensor& weight, Sliding sliding);

  // `out` has the channels last.
  void run(Tensor& input, const Tensor& out, const dense::Epilogue& epilogue) const;

 private:
  void runProducts(Tensor& input, const Tensor& out, const dense::Epilogue& epilogue) const;
  void runDepthwise(Tensor& input, const Tensor& out, const dense::Epilogue& epilogue) const;

  Dims weightSizes_;
  Sliding sliding_;
  std::vector<dense::PackedMatrix> groups_;  // The rows of each are [window][input channel].
  Ref<Tensor> depthwise_;                    // In their place, if each channel is a group: [window][channel].
};

// The result has its channels last if an operand has. `bias` may be null.
Ref<Tensor> convolve(Tensor& input, Tensor& weight, Tensor* bias, const Sliding& sliding);

}  // namespace taper::rt
