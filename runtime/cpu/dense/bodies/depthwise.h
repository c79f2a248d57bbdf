// Convolutions that keep their channels apart.
#pragma once

#include "runtime/cpu/dense/bodies/vectors.h"

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

// Finishes and stores some channels of the pixels of a row.
class ChannelWriter {
 public:
  [[gnu::always_inline]] ChannelWriter(const DepthwiseRow& row, Int channel, Int count)
      : bias(row.epilogue.bias ? load(row.epilogue.bias + channel, count) : Vector{}),
        low_(splat(row.epilogue.low)),
        high_(splat(row.epilogue.high)),
        addend_(row.epilogue.at(0, channel).addend),
        addendStride_(row.epilogue.addendStride),
        out_(row.out + channel),
        channels_(row.channels),
        count_(count) {}

  [[gnu::always_inline]] void write(Int x, Vector sum) const {
    if (addend_) sum += load(addend_ + x * addendStride_, count_);
    store(out_ + x * channels_, clamp(sum, low_, high_), count_);
  }

  Vector bias;

 private:
  Vector low_;
  Vector high_;
  const float* addend_;
  Int addendStride_;
  float* out_;
  Int channels_;
  Int count_;
};

// P pixels from `x` on. With more than one, no window may reach the padding at the sides.
template <int P>
[[gnu::always_inline]] inline void depthwisePixels(const DepthwiseRow& row, Int x, Int channel, Int count,
                                                   const ChannelWriter& writer) {
  Vector sums[P];
  TAPER_UNROLLED(int p = 0; p < P; ++p) sums[p] = writer.bias;
  const float* weight = row.weights + channel;
  const Int step = row.stride * row.channels;
  for (Int y = 0; y < row.windowHeight; ++y) {
    for (Int tap = 0; tap < row.windowWidth; ++tap, weight += row.channels) {
      const Int place = x * row.stride + tap * row.dilation - row.padding;
      if (P == 1 && (place < 0 || place >= row.inputWidth)) continue;
      const Vector factor = load(weight, count);
      const float* input = row.inputs[y] + place * row.channels + channel;
      TAPER_UNROLLED(int p = 0; p < P; ++p) sums[p] = multiplyAdd(load(input + p * step, count), factor, sums[p]);
    }
  }
  TAPER_UNROLLED(int p = 0; p < P; ++p) writer.write(x + p, sums[p]);
}

[[gnu::always_inline]] inline void depthwiseChannels(const DepthwiseRow& row, Int channel, Int count) {
  constexpr int kPixels = 6;
  const ChannelWriter writer(row, channel, count);
  const Int reach = (kPixels - 1) * row.stride + (row.windowWidth - 1) * row.dilation;
  for (Int x = 0; x < row.outputWidth;) {
    const Int first = x * row.stride - row.padding;
    if (first >= 0 && first + reach < row.inputWidth && x + kPixels <= row.outputWidth) {
      depthwisePixels<kPixels>(row, x, channel, count, writer);
      x += kPixels;
    } else {
      depthwisePixels<1>(row, x++, channel, count, writer);
    }
  }
}

// The usual window: 3 by 3 with a padding of 1. The weights stay in registers, and each input is loaded once: a column
// of it is the end of one window, the middle of the next and the start of a third.
template <int Stride>
void depthwiseSliding(const DepthwiseRow& row, Int channel) {
  const ChannelWriter writer(row, channel, kLanes);
  const Int channels = row.channels;
  const Int width = row.inputWidth;
  Vector weights[3][3];
  const float* inputs[3];
  TAPER_UNROLLED(int y = 0; y < 3; ++y) {
    inputs[y] = row.inputs[y] + channel;
    TAPER_UNROLLED(int tap = 0; tap < 3; ++tap)
    weights[y][tap] = load(row.weights + (3 * y + tap) * channels + channel);
  }
  Vector current = writer.bias;
  Vector previous = {};
  for (Int x = 0; x < width; x += Stride) {
    Vector next = writer.bias;
    TAPER_UNROLLED(int y = 0; y < 3; ++y) {
      const Vector middle = load(inputs[y] + x * channels);
      current = multiplyAdd(middle, weights[y][1], current);
      if (Stride == 2 && x + 1 == width) continue;
      const Vector side = Stride == 1 ? middle : load(inputs[y] + (x + 1) * channels);
      Vector& ending = Stride == 1 ? previous : current;
      ending = multiplyAdd(side, weights[y][2], ending);
      next = multiplyAdd(side, weights[y][0], next);
    }
    if (Stride == 2) writer.write(x / 2, current);
    if (Stride == 1 && x > 0) writer.write(x - 1, previous);
    previous = current;
    current = next;
  }
  if (Stride == 1) writer.write(width - 1, previous);
}

void depthwise(const DepthwiseRow& row) {
  const bool slides =
      row.windowHeight == 3 && row.windowWidth == 3 && row.dilation == 1 && row.padding == 1 && row.stride <= 2;
  Int channel = 0;
  for (; channel + kLanes <= row.channels; channel += kLanes) {
    if (slides) {
      (row.stride == 1 ? depthwiseSliding<1> : depthwiseSliding<2>)(row, channel);
    } else {
      depthwiseChannels(row, channel, kLanes);
    }
  }
  if (channel < row.channels) depthwiseChannels(row, channel, row.channels - channel);
}

}  // namespace
}  // namespace taper::rt::dense
