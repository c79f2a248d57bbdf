// A tensor as PyTorch prints it with its default options.
#pragma once

#include <string>

#include "runtime/tensor/tensor.h"

namespace taper::rt {

std::string describe(const Tensor& tensor);

}  // namespace taper::rt
