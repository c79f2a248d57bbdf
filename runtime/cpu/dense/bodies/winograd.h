// The transforms of Winograd's 3 by 3 convolutions, on tiles of 2 or 4 pixels a side. ../winograd.h has the method.
#pragma once

#include "runtime/cpu/dense/bodies/vectors.h"

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

constexpr float kNearSquared = kNearPoint * kNearPoint;
constexpr float kFarSquared = kFarPoint * kFarPoint;

// A tile's rounding errors follow its largest pixels, so they would swamp any that are this many times smaller.
constexpr float kWidestRange = 256;

[[gnu::always_inline]] inline Vector scaledSum(float factor, Vector a, Vector b) {
  return multiplyAdd(splat(factor), a, b);
}

[[gnu::always_inline]] inline void spreadLine(Vector (&d)[4]) {
  const Vector results[4] = {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]};
  TAPER_UNROLLED(int at = 0; at < 4; ++at) d[at] = results[at];
}

[[gnu::always_inline]] inline void spreadLine(Vector (&d)[6]) {
  constexpr float kProduct = kNearSquared * kFarSquared;
  constexpr float kSum = kNearSquared + kFarSquared;
  const Vector nearEven = scaledSum(-kFarSquared, d[2], d[4]);
  const Vector nearOdd = scaledSum(-kFarSquared, d[1], d[3]);
  const Vector farEven = scaledSum(-kNearSquared, d[2], d[4]);
  const Vector farOdd = scaledSum(-kNearSquared, d[1], d[3]);
  d[0] = scaledSum(kProduct, d[0], scaledSum(-kSum, d[2], d[4]));
  d[5] = scaledSum(kProduct, d[1], scaledSum(-kSum, d[3], d[5]));
  d[1] = scaledSum(kNearPoint, nearOdd, nearEven);
  d[2] = scaledSum(-kNearPoint, nearOdd, nearEven);
  d[3] = scaledSum(kFarPoint, farOdd, farEven);
  d[4] = scaledSum(-kFarPoint, farOdd, farEven);
}

// Leaves two results fewer than it is given.
[[gnu::always_inline]] inline void gatherLine(Vector (&m)[4]) {
  m[0] += m[1] + m[2];
  m[1] -= m[2] + m[3];
}

[[gnu::always_inline]] inline void gatherLine(Vector (&m)[6]) {
  const Vector nearEven = m[1] + m[2];
  const Vector nearOdd = (m[1] - m[2]) * splat(kNearPoint);
  const Vector farEven = m[3] + m[4];
  const Vector farOdd = (m[3] - m[4]) * splat(kFarPoint);
  m[0] += nearEven + farEven;
  m[1] = nearOdd + farOdd;
  m[2] = scaledSum(kNearSquared, nearEven, farEven * splat(kFarSquared));
  m[3] = scaledSum(kNearSquared, nearOdd, scaledSum(kFarSquared, farOdd, m[5]));
}

// `energies` are the sums of squares in the tile's quarters.
template <int Side>
[[gnu::always_inline]] inline void spreadChannels(const TileInput& tile, Int channel, Int count,
                                                  Vector (&energies)[4]) {
  Vector rows[Side][Side];
  TAPER_UNROLLED(int x = 0; x < Side; ++x) {
    Vector column[Side];
    TAPER_UNROLLED(int y = 0; y < Side; ++y) column[y] = load(tile.pixels[y * Side + x] + channel, count);
    TAPER_UNROLLED(int y = 0; y < Side; ++y) {
      Vector& energy = energies[2 * y / Side * 2 + 2 * x / Side];
      energy = multiplyAdd(column[y], column[y], energy);
    }
    spreadLine(column);
    TAPER_UNROLLED(int y = 0; y < Side; ++y) rows[y][x] = column[y];
  }
  float* plane = tile.planes + channel;
  const Int planeStride = tile.planeStride;
  TAPER_UNROLLED(int y = 0; y < Side; ++y) {
    spreadLine(rows[y]);
    TAPER_UNROLLED(int x = 0; x < Side; ++x, plane += planeStride) store(plane, rows[y][x], count);
  }
}

template <int Side>
bool spreadTile(const TileInput& tile) {
  Vector energies[4] = {};
  Int channel = 0;
  for (; channel + kLanes <= tile.channels; channel += kLanes) spreadChannels<Side>(tile, channel, kLanes, energies);
  if (channel < tile.channels) spreadChannels<Side>(tile, channel, tile.channels - channel, energies);
  const float quarters[4] = {sumOf(energies[0]), sumOf(energies[1]), sumOf(energies[2]), sumOf(energies[3])};
  const float limit = (quarters[0] + quarters[1] + quarters[2] + quarters[3]) / (kWidestRange * kWidestRange);
  bool isEven = true;
  for (const float quarter : quarters) isEven &= quarter == 0 || quarter >= limit;
  return isEven;
}

// Returns zeros if the sums are all finite.
template <int Side>
[[gnu::always_inline]] inline Vector gatherChannels(const TileOutput& tile, Int channel, Int count) {
  Vector rows[Side - 2][Side];
  TAPER_UNROLLED(int x = 0; x < Side; ++x) {
    Vector column[Side];
    TAPER_UNROLLED(int y = 0; y < Side; ++y)
    column[y] = load(tile.planes + (y * Side + x) * tile.planeStride + channel, count);
    gatherLine(column);
    TAPER_UNROLLED(int y = 0; y < Side - 2; ++y) rows[y][x] = column[y];
  }
  const Epilogue epilogue = tile.epilogue;
  const Vector bias = epilogue.bias ? load(epilogue.bias + channel, count) : Vector{};
  Vector total = {};
  TAPER_UNROLLED(int y = 0; y < Side - 2; ++y) {
    gatherLine(rows[y]);
    TAPER_UNROLLED(int x = 0; x < Side - 2; ++x) {
      if (y >= tile.height || x >= tile.width) continue;
      const Int pixel = y * tile.rowLength + x;
      total += rows[y][x];
      Vector sum = rows[y][x] + bias;
      if (epilogue.addend) sum += load(epilogue.addend + pixel * epilogue.addendStride + channel, count);
      store(tile.out + pixel * tile.outStride + channel, clamp(sum, splat(epilogue.low), splat(epilogue.high)), count);
    }
  }
  return total * splat(0);
}

template <int Side>
bool gatherTile(const TileOutput& tile) {
  Vector zeros = {};
  Int channel = 0;
  for (; channel + kLanes <= tile.channels; channel += kLanes) zeros += gatherChannels<Side>(tile, channel, kLanes);
  if (channel < tile.channels) zeros += gatherChannels<Side>(tile, channel, tile.channels - channel);
  return sumOf(zeros) == 0;
}

}  // namespace
}  // namespace taper::rt::dense
