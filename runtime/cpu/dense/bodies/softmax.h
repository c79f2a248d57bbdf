// The softmax of one row of attention scores.
#pragma once

#include "runtime/cpu/dense/bodies/vectors.h"

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

using Integers [[gnu::vector_size(sizeof(Vector))]] = std::int32_t;

// For powers that are not positive. The power is split into n ln 2 + r, and e^r is its Taylor series.
[[gnu::always_inline]] inline Vector exponential(Vector power) {
  constexpr float kRounder = 0x1.8p23F + 127;  // Adding it leaves the bits of 2^n's exponent at the bottom.
  const Vector shifted = multiplyAdd(power, splat(1.442695041F), splat(kRounder));
  const Vector whole = shifted - splat(kRounder);
  const Vector rest = multiplyAdd(whole, splat(2.12194440e-4F), multiplyAdd(whole, splat(-0.693359375F), power));
  constexpr float kTerms[] = {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1, 1};
  Vector series = splat(1.0F / 720);
  TAPER_UNROLLED(const float term : kTerms) series = multiplyAdd(series, rest, splat(term));
  const Vector scale = __builtin_bit_cast(Vector, __builtin_bit_cast(Integers, shifted) << 23);
  return power < splat(-87) ? Vector{} : series * scale;
}

template <std::size_t... Lane>
[[gnu::always_inline]] inline Vector withFirst(Vector value, Int count, Vector otherwise,
                                               std::index_sequence<Lane...>) {
  return Vector{static_cast<float>(Lane)...} < splat(static_cast<float>(count)) ? value : otherwise;
}

void softmax(float* row, const float* mask, Int count, float scale) {
  const Int padded = (count + kLanes - 1) / kLanes * kLanes;
  Vector peaks = splat(std::numeric_limits<float>::lowest());
  for (Int at = 0; at < padded; at += kLanes) {
    Vector scores = multiplyAdd(load(row + at), splat(scale), mask ? load(mask + at, count - at) : Vector{});
    if (count - at < kLanes)
      scores = withFirst(scores, count - at, splat(Epilogue().low), std::make_index_sequence<kLanes>());
    peaks = greater(scores, peaks);
    store(row + at, scores);
  }
  const Vector peak = splat(greatestOf(peaks));
  Vector sums = {};
  for (Int at = 0; at < padded; at += kLanes) {
    const Vector powers = exponential(load(row + at) - peak);
    sums += powers;
    store(row + at, powers);
  }
  // Only a row that is wholly masked has a sum below 1.
  const float sum = sumOf(sums);
  const Vector factor = splat(sum < 1 ? 1 : 1 / sum);
  for (Int at = 0; at < padded; at += kLanes) store(row + at, load(row + at) * factor);
}

}  // namespace
}  // namespace taper::rt::dense
