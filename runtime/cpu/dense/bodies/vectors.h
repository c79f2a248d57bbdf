// What the kernels do with single vectors.
#pragma once

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

[[gnu::always_inline]] inline Vector load(const float* from) {
  Vector value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

[[gnu::always_inline]] inline void store(float* to, Vector value) { __builtin_memcpy(to, &value, sizeof value); }

[[gnu::always_inline]] inline Vector load(const float* from, Int count) {
  return count >= kLanes ? load(from) : loadFirst(from, count);
}

[[gnu::always_inline]] inline void store(float* to, Vector value, Int count) {
  count >= kLanes ? store(to, value) : storeFirst(to, value, count);
}

// NaN passes through.
[[gnu::always_inline]] inline Vector clamp(Vector value, Vector low, Vector high) {
  const Vector raised = value < low ? low : value;
  return raised > high ? high : raised;
}

#define TAPER_UNROLLED _Pragma("GCC unroll 32") for

[[gnu::always_inline]] inline Vector greater(Vector a, Vector b) { return a > b ? a : b; }

// Every lane becomes the sum, or else the greatest, of all of them.
template <bool Adds, int Width, std::size_t... Lane>
[[gnu::always_inline]] inline Vector acrossLanes(Vector value, std::index_sequence<Lane...> lanes) {
  if constexpr (Width == 0) {
    return value;
  } else {
    const Vector other = __builtin_shufflevector(value, value, (Lane ^ Width)...);
    return acrossLanes<Adds, Width / 2>(Adds ? value + other : greater(value, other), lanes);
  }
}

[[gnu::always_inline]] inline float sumOf(Vector value) {
  return acrossLanes<true, kLanes / 2>(value, std::make_index_sequence<kLanes>())[0];
}

[[gnu::always_inline]] inline float greatestOf(Vector value) {
  return acrossLanes<false, kLanes / 2>(value, std::make_index_sequence<kLanes>())[0];
}

}  // namespace
}  // namespace taper::rt::dense
