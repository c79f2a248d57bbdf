// Conversions between tensors and nested sequences of numbers.
#pragma once

#include <optional>

#include "runtime/tensor/tensor.h"

namespace taper::rt {

// `torch.tensor(data)`. Without a dtype, it is the promotion of the numbers' own.
Ref<Tensor> tensorFromNested(const Value& data, std::optional<DType> dtype);

// `tensor.tolist()`.
Value toNested(const Tensor& tensor);

// Raises RuntimeError if a Python number is outside the range of a dtype.
void checkFits(const Value& number, DType dtype);

}  // namespace taper::rt
