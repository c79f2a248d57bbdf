// Matrix products: by panels, and by dot products.
#pragma once

#include "runtime/cpu/dense/bodies/vectors.h"

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

constexpr int kPanelVectors = kRegisters / 8;
constexpr int kSteps = 4;  // Of the depth, in one trip of a loop.
constexpr int kStepsPerPrefetch = kLanes > 8 ? 1 : 2;

// In floats. Intel's first-level cache does not fetch a panel as fast as vectors of a whole line use it up.
constexpr Int kPanelLookahead = kLanes > 8 ? 512 : 0;

// As many rows as leave registers for a row of the panel, and an address register for each.
constexpr int mostRows(int vectors) { return std::min(8, (kRegisters - 2 - vectors) / vectors); }

// `last` is the number of columns in the last vector.
template <int R, int V>
[[gnu::always_inline]] inline void finishTile(Vector (&sums)[R][V], const PanelProduct& product, Int first, Int last) {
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

// Kept apart, as masks would push the usual case's sums out of their registers.
[[gnu::noinline]] void finishRagged(const Vector* sums, Int rows, Int vectors, const PanelProduct& product, Int first) {
  for (Int vector = 0; vector < vectors; ++vector) {
    const Epilogue epilogue = product.epilogue ? product.epilogue->at(0, vector * kLanes) : Epilogue();
    PanelProduct part = product;
    part.out += vector * kLanes;
    part.epilogue = &epilogue;
    for (Int row = 0; row < rows; ++row) {
      Vector sum[1][1] = {{sums[row * vectors + vector]}};
      finishTile(sum, part, first + row, product.columns - vector * kLanes);
    }
  }
}

template <int R, int V>
[[gnu::always_inline]] inline void storeTile(Vector (&sums)[R][V], const PanelProduct& product, Int first) {
  if (product.columns == V * kLanes) return finishTile(sums, product, first, kLanes);
  Vector spilled[R * V];
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int v = 0; v < V; ++v) spilled[r * V + v] = sums[r][v];
  finishRagged(spilled, R, V, product, first);
}

template <int R, int V>
[[gnu::always_inline]] inline void addProducts(Vector (&sums)[R][V], const float* const (&rows)[R], Int at,
                                               const float* panel) {
  Vector factors[V];
  TAPER_UNROLLED(int v = 0; v < V; ++v) factors[v] = load(panel + v * kLanes);
  TAPER_UNROLLED(int r = 0; r < R; ++r) {
    const Vector element = splat(rows[r][at]);
    TAPER_UNROLLED(int v = 0; v < V; ++v) sums[r][v] = multiplyAdd(element, factors[v], sums[r][v]);
    if (kPanelLookahead > 0 && V > 2 && R > 3 && r < V) __builtin_prefetch(panel + kPanelLookahead + r * kLanes);
  }
}

// R rows by V vectors of sums stay in registers. `upcoming` moves on by `pace` bytes at each prefetch.
template <int R, int V, bool HasWindows>
[[gnu::always_inline]] inline void multiplyTile(const PanelProduct& product, Int first, const char*& upcoming,
                                                Int pace) {
  // A small tile has several sets of sums, or each step would wait for the one before.
  constexpr int kChains = R * V >= 8 ? 1 : R * V >= 4 ? 2 : 4;
  const Rows& left = product.left;
  Vector sums[kChains][R][V] = {};
  const float* panel = product.panel;
  const Int panelStride = product.panelStride;
  const float* rows[R];
  TAPER_UNROLLED(int r = 0; r < R; ++r) {
    rows[r] = left.data + (HasWindows ? left.starts[first + r] : (first + r) * left.stride);
    asm("" : "+r"(rows[r]));  // Or the compiler would work each out from the first, at every step.
  }
  Int run = 0;
  do {
    Int at = HasWindows ? left.runs[run] : 0;
    const Int end = at + left.depth;
    _Pragma("GCC unroll 1") for (; at + kSteps <= end; at += kSteps) {
      TAPER_UNROLLED(int step = 0; step < kSteps; ++step, panel += panelStride) {
        addProducts(sums[step % kChains], rows, at + step, panel);
        if (R > 2 && step % kStepsPerPrefetch == 0) __builtin_prefetch(upcoming += pace, 0, 2);
      }
    }
    _Pragma("GCC unroll 1") for (; at < end; ++at, panel += panelStride) addProducts(sums[0], rows, at, panel);
  } while (HasWindows && ++run < left.runCount);
  TAPER_UNROLLED(int chain = 1; chain < kChains; ++chain)
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int v = 0; v < V; ++v) sums[0][r][v] += sums[chain][r][v];
  storeTile(sums[0], product, first);
}

// Returns where the prefetching has got to.
template <int R, int V, bool HasWindows>
const char* multiplyEqualTiles(const PanelProduct& product, Int first, Int end, const char* upcoming, Int pace) {
  for (; first < end; first += R) multiplyTile<R, V, HasWindows>(product, first, upcoming, pace);
  return upcoming;
}

template <int V, int... Row>
void multiplyTiles(const PanelProduct& product, std::integer_sequence<int, Row...> /*heights*/) {
  static constexpr decltype(&multiplyEqualTiles<1, V, false>) kByHeight[][sizeof...(Row)] = {
      {multiplyEqualTiles<Row + 1, V, false>...}, {multiplyEqualTiles<Row + 1, V, true>...}};
  const auto& byHeight = kByHeight[product.left.starts ? 1 : 0];
  const Int rows = product.left.count;
  const Int tiles = (rows + mostRows(V) - 1) / mostRows(V);
  const Int prefetches = tiles * product.left.runCount * (product.left.depth / kSteps) * (kSteps / kStepsPerPrefetch);
  const Int bytes = product.upcomingCount * Int{sizeof(float)};
  const Int pace = bytes > 0 && prefetches > 0 ? std::min<Int>(64, (bytes + prefetches - 1) / prefetches) : 0;
  const auto* upcoming = reinterpret_cast<const char*>(pace > 0 ? product.upcoming : product.panel);
  // The rows are shared out evenly, since a last tile of one or two would take nearly as long as a full one.
  const Int shorter = rows / tiles;
  const Int inTaller = rows % tiles * (shorter + 1);
  if (inTaller > 0) upcoming = byHeight[shorter](product, 0, inTaller, upcoming, pace);
  byHeight[shorter - 1](product, inTaller, rows, upcoming, pace);
}

template <int V = kPanelVectors>
void multiplyPanel(const PanelProduct& product) {
  if constexpr (V > 1) {
    if (product.columns <= (V - 1) * kLanes) return multiplyPanel<V - 1>(product);
  }
  multiplyTiles<V>(product, std::make_integer_sequence<int, mostRows(V)>());
}

void copyPanel(const float* from, Int fromStride, Int rows, Int columns, float* to, Int toStride) {
  for (Int row = 0; row < rows; ++row, from += fromStride, to += toStride) {
    TAPER_UNROLLED(int v = 0; v < kPanelVectors; ++v) {
      if (v * kLanes < columns) store(to + v * kLanes, load(from + v * kLanes, columns - v * kLanes));
    }
  }
}

void multiplyStreams(const PanelProduct* products) {
  const float* const row[] = {products->left.data};
  Vector sums[kStreams][1][kPanelVectors] = {};
  for (Int at = 0; at < products->left.depth; ++at) {
    TAPER_UNROLLED(int stream = 0; stream < kStreams; ++stream)
    addProducts(sums[stream], row, at, products[stream].panel + at * kPanelVectors * kLanes);
  }
  TAPER_UNROLLED(int stream = 0; stream < kStreams; ++stream) storeTile(sums[stream], products[stream], 0);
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

// The columns are `apart` apart.
template <int R, int C>
void dotTile(const float* left, Int leftStride, const float* right, Int rightStride, Int depth, float* out,
             Int outStride, Int apart) {
  Vector sums[R][C] = {};
  Int at = 0;
  for (; at + kLanes <= depth; at += kLanes)
    addDotProducts(sums, left + at, leftStride, right + at, rightStride * apart, kLanes);
  if (at < depth) addDotProducts(sums, left + at, leftStride, right + at, rightStride * apart, depth - at);
  TAPER_UNROLLED(int r = 0; r < R; ++r)
  TAPER_UNROLLED(int c = 0; c < C; ++c) out[r * outStride + c * apart] = sumOf(sums[r][c]);
}

template <int C>
void dotColumns(const Rows& left, const float* right, Int rightStride, float* out, Int outStride, Int apart) {
  for (Int row = 0; row < left.count; row += 2) {
    (row + 1 < left.count ? dotTile<2, C> : dotTile<1, C>)(left.data + row * left.stride, left.stride, right,
                                                           rightStride, left.depth, out + row * outStride, outStride,
                                                           apart);
  }
}

void multiplyRows(const Rows& left, const float* right, Int rightStride, Int columns, float* out, Int outStride) {
  const Int apart = columns / kStreams;
  for (Int column = 0; column < apart; ++column)
    dotColumns<kStreams>(left, right + column * rightStride, rightStride, out + column, outStride, apart);
  for (Int column = apart * kStreams; column < columns; ++column)
    dotColumns<1>(left, right + column * rightStride, rightStride, out + column, outStride, 0);
}

}  // namespace
}  // namespace taper::rt::dense
