// Matrix factorisations, on LAPACK. Each takes a batch of matrices of float32, float64 or complex numbers, and gives
// matrices that are column-major, as PyTorch's are. A status is an int32 for each matrix, which is 0 if all went well.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

Value factorLu(Tensor& matrices);                   // (L and U in one, the 1-based row swaps, status)
Value factorCholesky(Tensor& matrices);             // (L, with the input's elements above it, status)
Value factorQr(Tensor& matrices, bool isComplete);  // (Q, R with other elements below it)

enum class Vectors : std::uint8_t { None, Reduced, All };
Value factorSingular(Tensor& matrices, Vectors wanted);    // (U, S, Vh, status)
Value factorHermitian(Tensor& matrices, bool hasVectors);  // (values, vectors, status), from the lower triangle
Value factorEigen(Tensor& matrices);                       // (values, vectors, status), both complex

// Both operands of each have the same batch sizes and dtype.
Ref<Tensor> solveTriangular(Tensor& matrices, Tensor& sides, bool isUpper, bool hasUnitDiagonal);
Ref<Tensor> solveLu(Tensor& factors, Tensor& swaps, Tensor& sides);

}  // namespace taper::rt
