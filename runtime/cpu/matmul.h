// Matrix products. The large ones run on oneDNN or BLAS, and other float32 ones on the kernels of dense/.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

// Both operands have two or more dimensions and one dtype. All but their last two dimensions broadcast.
Ref<Tensor> matmul(Tensor& left, Tensor& right);

}  // namespace taper::rt
