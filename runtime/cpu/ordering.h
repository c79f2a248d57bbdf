// Sorting and searching along the last dimension. NaN is greater than every number.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

// The positions of each row's elements in order. Equal ones keep their order.
Ref<Tensor> sortedPositions(Tensor& input, bool descending);

// The positions of each row's first `count` elements in that order. Equal ones come as they do in PyTorch.
Ref<Tensor> leadingPositions(Tensor& input, std::int64_t count, bool descending, bool sorted);

// Where each value would be inserted. `sequence` is one row, or has a row for each row of `values`.
Ref<Tensor> insertionPositions(Tensor& sequence, Tensor& values, bool afterEqual);

}  // namespace taper::rt
