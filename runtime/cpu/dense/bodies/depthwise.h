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

// The usual window: 3 by 3 with a stride and a padding of 1. All the weights stay in registers. A column of the input
// is the end of one window, the middle of the next and the start of a third.
void depthwiseUsual(const DepthwiseRow& row, Int channel) {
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
  for (Int x = 0; x < width; ++x) {
    Vector next = writer.bias;
    TAPER_UNROLLED(int y = 0; y < 3; ++y) {
      const Vector input = load(inputs[y] + x * channels);
      previous = multiplyAdd(input, weights[y][2], previous);
      current = multiplyAdd(input, weights[y][1], current);
      next = multiplyAdd(input, weights[y][0], next);
    }
    if (x > 0) writer.write(x - 1, previous);
    previous = current;
    current = next;
  }
  writer.write(width - 1, previous);
}

// P pixels from `x` on, for a window K wide. A row of the weights stays in registers, and each input is loaded once.
template <int K, int Stride, int P, bool ReachesEdge>
void depthwiseSliding(const DepthwiseRow& row, Int x) {
  const Int channels = row.channels;
  const Int first = x * Stride - row.padding;
  for (Int channel = 0; channel + kLanes <= channels; channel += kLanes) {
    const Vector bias = row.epilogue.bias ? load(row.epilogue.bias + channel) : Vector{};
    Vector sums[P];
    TAPER_UNROLLED(int p = 0; p < P; ++p) sums[p] = bias;
    const float* weight = row.weights + channel;
    _Pragma("GCC unroll 1") for (Int y = 0; y < row.windowHeight; ++y) {
      Vector weights[K];
      TAPER_UNROLLED(int tap = 0; tap < K; ++tap, weight += channels) weights[tap] = load(weight);
      Int at = first * channels + channel;
      TAPER_UNROLLED(int column = 0; column < (P - 1) * Stride + K; ++column, at += channels) {
        if (ReachesEdge && static_cast<std::uint64_t>(first + column) >= static_cast<std::uint64_t>(row.inputWidth))
          continue;
        const Vector input = load(row.inputs[y] + at);
        TAPER_UNROLLED(int p = 0; p < P; ++p) {
          if (const int tap = column - p * Stride; tap >= 0 && tap < K)
            sums[p] = multiplyAdd(input, weights[tap], sums[p]);
        }
      }
    }
    const ChannelWriter writer(row, channel, kLanes);
    TAPER_UNROLLED(int p = 0; p < P; ++p) {
      if (!ReachesEdge || x + p < row.outputWidth) writer.write(x + p, sums[p]);
    }
  }
}

template <int K, int Stride>
void depthwiseSliding(const DepthwiseRow& row) {
  constexpr int kPixels =
      7;  // What is left of the registers beside the widest window, and a factor of the usual sizes.
  for (Int x = 0; x < row.outputWidth; x += kPixels) {
    const Int first = x * Stride - row.padding;
    const bool isInside =
        first >= 0 && first + Int{kPixels - 1} * Stride + K <= row.inputWidth && x + kPixels <= row.outputWidth;
    (isInside ? depthwiseSliding<K, Stride, kPixels, false> : depthwiseSliding<K, Stride, kPixels, true>)(row, x);
  }
}

void depthwise(const DepthwiseRow& row) {
  static constexpr void (*kSliding[][2])(const DepthwiseRow&) = {{depthwiseSliding<3, 1>, depthwiseSliding<3, 2>},
                                                                 {depthwiseSliding<5, 1>, depthwiseSliding<5, 2>},
                                                                 {depthwiseSliding<7, 1>, depthwiseSliding<7, 2>}};
  const Int width = row.windowWidth;
  const bool slides = (width == 3 || width == 5 || width == 7) && row.dilation == 1 && row.stride <= 2;
  if (slides && width == 3 && row.windowHeight == 3 && row.stride == 1 && row.padding == 1) {
    for (Int channel = 0; channel + kLanes <= row.channels; channel += kLanes) depthwiseUsual(row, channel);
  } else if (slides) {
    kSliding[width / 2 - 1][row.stride - 1](row);
  }
  Int channel = slides ? row.channels / kLanes * kLanes : 0;
  for (; channel + kLanes <= row.channels; channel += kLanes) depthwiseChannels(row, channel, kLanes);
  if (channel < row.channels) depthwiseChannels(row, channel, row.channels - channel);
}

}  // namespace
}  // namespace taper::rt::dense
