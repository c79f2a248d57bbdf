// Matrix products: by panels, and by dot products.
#pragma once

#include "runtime/cpu/dense/bodies/vectors.h"

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

constexpr int kPanelVectors = kRegisters / 8;

// As many rows as leave registers for a row of the panel, and an address register for each.
constexpr int mostRows(int vectors) { return std::min(8, (kRegisters - 2 - vectors) / vectors); }

template <int R, int V>
[[gnu::always_inline]] inline void storeTile(Vector (&sums)[R][V], const PanelProduct& product, Int first) {
  const Int last = product.columns - (V - 1) * kLanes;
  const auto lanesOf = [last](int vector) { return vector == V - 1 ? last : kLanes; };
  float* const out = product.out + first * product.outStride;
  const Int outStride = product.outStride;
  if (product.accumulates) {
    TAPER_UNROLLED(int r = 0; r < R; ++r)
    TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] += load(out + r * outStride + v * kLanes, lanesOf(v));
  }
  if (const Epilogue* epilogue = product.epilogue) {
    if (epilogue->bias) {
      TAPER_UNROLLED(int v = 0; v < V; ++v) {
        const Vector bias = load(epilogue->bias + v * kLanes, lanesOf(v));
        TAPER_UNROLLED(int r = 0; r < R; ++r) sums[r][v] += bias;
      }
    }
    if (epilogue->addend) {
      TAPER_UNROLLED(int r = 0; r < R; ++r) {
        const float* addend = epilogue->addend + (first + r) * epilogue->addendStride;
        TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] += load(addend + v * kLanes, lanesOf(v));
      }
    }
    if (epilogue->low != Epilogue().low || epilogue->high != Epilogue().high) {
      const Vector low = splat(epilogue->low);
      const Vector high = splat(epilogue->high);
      TAPER_UNROLLED(int r = 0; r < R; ++r)
      TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] = clamp(sums[r][v], low, high);
    }
  }
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int v = 0; v < V; ++v) store(out + r * outStride + v * kLanes, sums[r][v], lanesOf(v));
}

template <int R, int V>
[[gnu::always_inline]] inline void addProducts(Vector (&sums)[R][V], const float* const (&rows)[R], Int at,
                                               const float* panel) {
  Vector factors[V];
  TAPER_UNROLLED(int v = 0; v < V; ++v) factors[v] = load(panel + v * kLanes);
  TAPER_UNROLLED(int r = 0; r < R; ++r) {
    const Vector element = splat(rows[r][at]);
    TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] = multiplyAdd(element, factors[v], sums[r][v]);
  }
}

// R rows by V vectors of sums stay in registers. `upcoming` moves on by `pace` bytes at each step.
template <int R, int V>
[[gnu::noinline]] void multiplyTile(const PanelProduct& product, Int first, const char* upcoming, Int pace) {
  // A small tile has several sets of sums, or each step would wait for the one before.
  constexpr int kChains = R * V >= 8 ? 1 : R * V >= 4 ? 2 : 4;
  const Rows& left = product.left;
  Vector sums[kChains][R][V] = {};
  const float* panel = product.panel;
  const Int panelStride = product.panelStride;
  const Int depth = left.depth;
  for (Int run = 0; run < left.runCount; ++run) {
    const float* rows[R];
    TAPER_UNROLLED(int r = 0; r < R; ++r)
    rows[r] = left.data + left.runs[run] + (left.starts ? left.starts[first + r] : (first + r) * left.stride);
    Int at = 0;
    for (; at + kChains <= depth; at += kChains) {
      TAPER_UNROLLED(int chain = 0; chain < kChains; ++chain, panel += panelStride)
      addProducts(sums[chain], rows, at + chain, panel);
      if constexpr (R > 2) __builtin_prefetch(upcoming += pace, 0, 2);
    }
    for (; kChains > 1 && at < depth; ++at, panel += panelStride) addProducts(sums[0], rows, at, panel);
  }
  TAPER_UNROLLED(int chain = 1; chain < kChains; ++chain)
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int v = 0; v < V; ++v) sums[0][r][v] += sums[chain][r][v];
  storeTile(sums[0], product, first);
}

template <int V, int... Row>
void multiplyTiles(const PanelProduct& product, std::integer_sequence<int, Row...> /*heights*/) {
  static constexpr decltype(&multiplyTile<1, V>) kTiles[] = {multiplyTile<Row + 1, V>...};
  const Int rows = product.left.count;
  const Int tiles = (rows + mostRows(V) - 1) / mostRows(V);
  const Int steps = product.left.depth * product.left.runCount;
  const Int bytes = product.upcomingCount * Int{sizeof(float)};
  const Int pace = bytes > 0 ? std::min<Int>(64, (bytes + tiles * steps - 1) / (tiles * steps)) : 0;
  const auto* upcoming = reinterpret_cast<const char*>(pace > 0 ? product.upcoming : product.panel);
  // The rows are shared out evenly, since a last tile of one or two would take nearly as long as a full one.
  const Int shorter = rows / tiles;
  const Int taller = rows % tiles;
  for (Int tile = 0, first = 0; tile < tiles; ++tile, upcoming += pace * steps) {
    const Int height = shorter + (tile < taller ? 1 : 0);
    kTiles[height - 1](product, first, upcoming, pace);
    first += height;
  }
}

template <int V = kPanelVectors>
void multiplyPanel(const PanelProduct& product) {
  if constexpr (V > 1) {
    if (product.columns <= (V - 1) * kLanes) return multiplyPanel<V - 1>(product);
  }
  multiplyTiles<V>(product, std::make_integer_sequence<int, mostRows(V)>());
}

template <int R, int C>
[[gnu::always_inline]] inline void addDotProducts(Vector (&sums)[R][C], const float* left, Int leftStride,
                                                  const float* right, Int rightStride, Int count) {
  TAPER_UNROLLED(int c = 0; c < C; ++c) {
    const Vector factor = load(right + c * rightStride, count);
    TAPER_UNROLLED(int r = 0; r < R; ++r)
    sums[r][c] = multiplyAdd(load(left + r * leftStride, count), factor, sums[r][c]);
  }
}

template <int R, int C>
void dotTile(const float* left, Int leftStride, const float* right, Int rightStride, Int depth, float* out,
             Int outStride) {
  Vector sums[R][C] = {};
  Int at = 0;
  for (; at + kLanes <= depth; at += kLanes)
    addDotProducts(sums, left + at, leftStride, right + at, rightStride, kLanes);
  if (at < depth) addDotProducts(sums, left + at, leftStride, right + at, rightStride, depth - at);
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int c = 0; c < C; ++c) out[r * outStride + c] = sumOf(sums[r][c]);
}

template <int C>
void dotColumns(const Rows& left, const float* right, Int rightStride, float* out, Int outStride) {
  for (Int row = 0; row < left.count; row += 2) {
    (row + 1 < left.count ? dotTile<2, C> : dotTile<1, C>)(left.data + row * left.stride, left.stride, right,
                                                           rightStride, left.depth, out + row * outStride, outStride);
  }
}

void multiplyRows(const Rows& left, const float* right, Int rightStride, Int columns, float* out, Int outStride) {
  Int column = 0;
  for (; column + 4 <= columns; column += 4)
    dotColumns<4>(left, right + column * rightStride, rightStride, out + column, outStride);
  for (; column < columns; ++column)
    dotColumns<1>(left, right + column * rightStride, rightStride, out + column, outStride);
}

}  // namespace
}  // namespace taper::rt::dense
