// Float32 matrix products, cut into pieces for the caches and the threads.
#pragma once

#include "runtime/cpu/dense/kernels.h"
#include "runtime/tensor/storage.h"

namespace taper::rt::dense {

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

// A right side laid out as the kernels read it: one panel after another.
class PackedMatrix {
 public:
  explicit PackedMatrix(const Matrix& matrix);

  Int rows() const { return rows_; }
  Int columns() const { return columns_; }
  const Panels& panels() const { return panels_; }
  const float* panel(Int index) const {
    return reinterpret_cast<float*>(storage_.data()) + panels_.start(index) * rows_;
  }

 private:
  Int rows_;
  Int columns_;
  Panels panels_;
  Storage storage_;
};

struct Output {
  float* data;
  Int stride;
  Epilogue epilogue;
};

// The fewest multiplications that are worth a thread of their own.
inline constexpr Int kProductGrain = Int{1} << 19;

// Each uses the threads, unless it is itself called on one of them. No size may be 0.
void multiply(const Rows& left, const PackedMatrix& right, const Output& out);
void multiply(const Rows& left, const Matrix& right, const Output& out);  // `left` has one run.

}  // namespace taper::rt::dense
