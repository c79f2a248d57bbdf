// Float32 convolutions over any number of dimensions. They compute with the channels innermost, where a convolution
// is a matrix product whose rows are windows of the input.
#pragma once

#include "runtime/cpu/dense/separable.h"
#include "runtime/cpu/dense/winograd.h"
#include "runtime/cpu/finish.h"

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

// How weights of some sizes are laid out once, and then applied to many inputs.
class Convolution {
 public:
  enum class Method : std::uint8_t {
    Products,    // A packed matrix for each group, whose rows are [window][input channel].
    Depthwise,   // If each channel is a group: [window][channel].
    SmallTiles,  // Winograd's; see dense/winograd.h.
    LargeTiles,
  };

  // Raises RuntimeError if the method does not suit the weights, or if they have no elements.
  Convolution(const Dims& weightSizes, const Sliding& sliding, Method method);

  // The method that is quickest for one use, and the one that is quickest once the weights are packed.
  static Method plainMethod(const Dims& weightSizes, const Sliding& sliding);
  static Method bestMethod(const Dims& weightSizes, const Sliding& sliding, const Dims& outputSizes);

  Ref<Tensor> pack(Tensor& weight) const;

  // The result has its channels last. Winograd's methods raise RuntimeError if they would be inaccurate.
  Ref<Tensor> apply(Tensor& input, const Tensor& packed, Finish finish) const;

  struct Stage {
    const Tensor* packed;   // Null if there is no such stage.
    std::int64_t channels;  // Of its result.
    Finish finish;
  };

  // A depthwise convolution of images, with the 1 by 1 convolutions on either side of it; see dense/separable.h.
  Ref<Tensor> applyBetween(Tensor& input, Stage before, Stage own, Stage after) const;

 private:
  dense::Separable separable(const Dims& inputSizes, const float* packed, const dense::Epilogue& epilogue) const;
  bool usesTiles() const { return method_ >= Method::SmallTiles; }
  dense::Winograd winograd() const { return {method_ == Method::SmallTiles ? 2 : 4, weightSizes_[1], weightSizes_[0]}; }
  std::int64_t packedCount() const;
  void runProducts(Tensor& input, const float* packed, const Tensor& out, const dense::Epilogue& epilogue) const;
  void runDepthwise(Tensor& input, const float* packed, const Tensor& out, const dense::Epilogue& epilogue) const;
  void runTiles(Tensor& input, const float* packed, const Tensor& out, const dense::Epilogue& epilogue) const;

  const Dims& weightSizes_;
  const Sliding& sliding_;
  Method method_;
  std::int64_t depth_;  // Of one filter.
  std::int64_t width_;  // The filters in a group.
};

// The result has its channels last if an operand has. `bias` may be null.
Ref<Tensor> convolve(Tensor& input, Tensor& weight, Tensor* bias, const Sliding& sliding);

}  // namespace taper::rt
