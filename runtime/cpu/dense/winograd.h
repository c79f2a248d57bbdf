// Winograd's method for 3 by 3 convolutions with a stride of 1. The image is cut into tiles, and the tiles and the
// filters are both taken to the values of polynomials at a few points. There the convolution is one matrix product per
// point, with 2.25 or 4 times fewer multiplications in all for tiles of 2 or 4 pixels a side.
#pragma once

#include "runtime/cpu/dense/product.h"

namespace taper::rt::dense {

// Contiguous, with the channels innermost.
struct Images {
  const float* data;
  Int count;
  Int height;
  Int width;
  Int rowPadding;
  Int columnPadding;
};

struct Winograd {
  Int side() const { return tile + 2; }
  Int points() const { return side() * side(); }
  Int packedCount() const { return points() * PackedMatrix::countFor(inputs, outputs); }

  // To [panel][point][input][output].
  void pack(const Filters& filters, float* to) const;

  // False if the result is of no use: the method spreads an infinity, or an outlier's rounding, over a whole tile.
  bool convolve(const Images& images, const float* packed, const Output& out) const;

  Int tile;
  Int inputs;
  Int outputs;
};

}  // namespace taper::rt::dense
