// Matrix products. Large float32 ones run on oneDNN, which is opened when first needed so that start-up stays quick.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

// Both operands have two or more dimensions and one dtype. All but their last two dimensions broadcast.
Ref<Tensor> matmul(Tensor& left, Tensor& right);

}  // namespace taper::rt
