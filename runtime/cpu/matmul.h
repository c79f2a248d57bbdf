// Matrix products. The large ones run on oneDNN or BLAS, and other float32 ones on the kernels of dense/.
#pragma once

#include "runtime/cpu/finish.h"

namespace taper::rt {

// Both operands have two or more dimensions and one dtype. All but their last two dimensions broadcast.
Ref<Tensor> matmul(Tensor& left, Tensor& right);

// A float32 matrix as a vector, in the order that `multiplyPacked` reads. No size may be 0.
Ref<Tensor> packMatrix(const Tensor& matrix);

// The result is contiguous, and has the left side's sizes but for the last.
Ref<Tensor> multiplyPacked(Tensor& left, const Tensor& packed, std::int64_t columns, Finish finish);

// Raises RuntimeError unless the tensor could be `count` packed floats.
void requirePacked(const Tensor& packed, std::int64_t count);

}  // namespace taper::rt
