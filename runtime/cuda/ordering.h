// The GPU's half of cpu/ordering.h and cpu/boxes.h. Every tensor is contiguous.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt::cuda {

// Fills each row of `positions` with those of the first elements, in a stable order, of a row of `length`.
void sortRows(const Tensor& input, std::int64_t length, bool descending, const Tensor& positions);

// `rows` and `sought` have one compute type. Each row serves `perRow` values.
void search(const Tensor& rows, std::int64_t length, const Tensor& sought, std::int64_t perRow, bool afterEqual,
            const Tensor& places);

void suppressOverlaps(const Tensor& boxes, double threshold, const Tensor& kept);

}  // namespace taper::rt::cuda
