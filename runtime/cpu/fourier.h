// Discrete Fourier transforms, on KissFFT.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

// Along the last dimension, with no scaling. A real input gives only the frequencies that are not negative.
Ref<Tensor> fourier(Tensor& input, bool isInverse);

}  // namespace taper::rt
