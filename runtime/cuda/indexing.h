// The GPU's half of cpu/indexing.h and cpu/bags.h, whose functions check the operands and make the results.
#pragma once

#include "runtime/cpu/bags.h"
#include "runtime/cpu/indexing.h"

namespace taper::rt::cuda {

// The offset of each place that the indices pick, which broadcast to `sizes`.
Ref<Tensor> resolve(const Layout& table, const Indices& indices, const Dims& sizes);

void take(const Tensor& table, const Indices& indices, const Tensor& offsets, const Tensor& output);

// Of several values for one place, any may be the one that replaces it, and they are added in any order.
void put(const Tensor& table, const Indices& indices, const Tensor& offsets, const Tensor& values, Combine combine);

Ref<Tensor> nonzero(Tensor& mask);

void poolRows(Tensor& table, const Bags& bags, Pooling pooling, const Tensor& output);

}  // namespace taper::rt::cuda
