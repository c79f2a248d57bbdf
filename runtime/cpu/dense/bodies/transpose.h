// Transposition, by squares that fit in registers.
#pragma once

#include "runtime/cpu/dense/bodies/vectors.h"

namespace taper::rt::dense {
namespace {  // NOLINT(cert-dcl59-cpp): each instruction set needs its own copy.

// Swaps the blocks of this width on either side of the diagonal, and then the smaller ones inside them.
template <int Width, std::size_t... Lane>
[[gnu::always_inline]] inline void transposeSquare(Vector (&rows)[kLanes], std::index_sequence<Lane...> lanes) {
  if constexpr (Width > 0) {
    TAPER_UNROLLED(int row = 0; row < kLanes; ++row) {
      if ((row & Width) != 0) continue;
      const Vector upper = rows[row];
      const Vector lower = rows[row | Width];
      rows[row] = __builtin_shufflevector(upper, lower, ((Lane & Width) != 0 ? kLanes + Lane - Width : Lane)...);
      rows[row | Width] =
          __builtin_shufflevector(upper, lower, ((Lane & Width) != 0 ? kLanes + Lane : Lane + Width)...);
    }
    transposeSquare<Width / 2>(rows, lanes);
  }
}

[[gnu::always_inline]] inline void transposeBlock(const float* from, Int fromStride, Int rows, Int columns, float* to,
                                                  Int toStride) {
  Vector square[kLanes];
  TAPER_UNROLLED(int row = 0; row < kLanes; ++row)
  square[row] = row < rows ? load(from + row * fromStride, columns) : Vector{};
  transposeSquare<kLanes / 2>(square, std::make_index_sequence<kLanes>());
  TAPER_UNROLLED(int column = 0; column < kLanes; ++column) {
    if (column < columns) store(to + column * toStride, square[column], rows);
  }
}

void transpose(const float* from, Int fromStride, Int rows, Int columns, float* to, Int toStride) {
  // A band is tall enough to write whole cache lines, and short enough for its rows to stay in the cache.
  constexpr Int kBand = 32;
  for (Int band = 0; band < rows; band += kBand) {
    for (Int column = 0; column < columns; column += kLanes) {
      for (Int row = band; row < std::min(rows, band + kBand); row += kLanes) {
        const float* source = from + row * fromStride + column;
        float* target = to + column * toStride + row;
        if (row + kLanes <= rows && column + kLanes <= columns) {
          transposeBlock(source, fromStride, kLanes, kLanes, target, toStride);
        } else {
          transposeBlock(source, fromStride, rows - row, columns - column, target, toStride);
        }
      }
    }
  }
}

}  // namespace
}  // namespace taper::rt::dense
