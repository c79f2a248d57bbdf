// Float32 matrix products, cut into pieces for the caches and the threads.
#pragma once

#include <algorithm>

#include "runtime/cpu/dense/kernels.h"

namespace taper::rt::dense {

inline Int piecesOf(Int size, Int most) { return (size + most - 1) / most; }

// The size of the fewest equal pieces.
inline Int evenShare(Int size, Int most) {
  return size <= most ? size : piecesOf(size, piecesOf(size, std::max<Int>(most, 1)));
}

inline Int wholeVectors(Int count) { return piecesOf(count, kernels().lanes) * kernels().lanes; }

struct Matrix {
  const float* data;
  Int rows;
  Int columns;
  Int rowStride;
  Int columnStride;
};

// How the columns of a right side are shared among panels: evenly, in whole vectors.
class Panels {
 public:
  explicit Panels(Int columns);

  Int count() const { return count_; }
  Int fullCount() const;  // Those that are as wide as a panel can be come first.
  Int start(Int panel) const { return (panel * narrow_ + std::min(panel, wider_)) * lanes_; }
  Int stride(Int panel) const { return start(panel + 1) - start(panel); }
  Int width(Int panel) const { return std::min(start(panel + 1), columns_) - start(panel); }

 private:
  Int columns_;
  Int lanes_;
  Int count_;
  Int narrow_;  // The vectors in most panels,
  Int wider_;   // and how many have one more.
};

// A view of a right side that is laid out as the kernels read it: one panel after another.
class PackedMatrix {
 public:
  PackedMatrix(const float* data, Int rows, Int columns)
      : data_(data), rows_(rows), columns_(columns), panels_(columns) {}

  // `to` has room for `countFor` floats.
  static PackedMatrix pack(const Matrix& matrix, float* to);
  static Int countFor(Int rows, Int columns) { return rows * wholeVectors(columns); }

  Int rows() const { return rows_; }
  Int columns() const { return columns_; }
  const Panels& panels() const { return panels_; }
  const float* panel(Int index) const { return data_ + panels_.start(index) * rows_; }

 private:
  const float* data_;
  Int rows_;
  Int columns_;
  Panels panels_;
};

// Each filter is [input channel][tap]. As a column of a panel, it is [tap][input channel].
struct Filters {
  void packPanel(const Panels& panels, Int panel, float* to) const;

  const float* data;
  Int inputs;
  Int taps;
};

struct Output {
  float* data;
  Int stride;
  Epilogue epilogue;
};

// So few that transposing the right side would take longer than the product.
inline constexpr Int kFewRows = 4;

// The fewest multiplications that are worth a thread of their own.
inline constexpr Int kProductGrain = Int{1} << 19;

// Each uses the threads, unless it is itself called on one of them. No size may be 0.
void multiply(const Rows& left, const PackedMatrix& right, const Output& out);
void multiply(const Rows& left, const Matrix& right, const Output& out);  // `left` has one run.

}  // namespace taper::rt::dense
