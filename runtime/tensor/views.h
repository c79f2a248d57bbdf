// The operators that share their operand's elements. Each checks its arguments and raises what PyTorch raises.
#pragma once

#include <optional>

#include "runtime/sequences.h"
#include "runtime/tensor/tensor.h"

namespace taper::rt {

Ref<Tensor> select(const Tensor& tensor, std::int64_t dimension, std::int64_t index);
Ref<Tensor> slice(const Tensor& tensor, std::int64_t dimension, const Value& start, const Value& stop,
                  const Value& step);
Ref<Tensor> permute(const Tensor& tensor, const Dims& order);
Ref<Tensor> unsqueeze(const Tensor& tensor, std::int64_t dimension);
Ref<Tensor> expand(const Tensor& tensor, Dims sizes);
Ref<Tensor> unfold(const Tensor& tensor, std::int64_t dimension, std::int64_t size, std::int64_t step);
Ref<Tensor> diagonal(const Tensor& tensor);  // Of the last two dimensions.

// Any view that stays within the elements that `tensor` spans. `shift` is relative to the tensor's offset.
Ref<Tensor> restride(const Tensor& tensor, const Dims& sizes, const Dims& strides, std::int64_t shift);

// Any view that stays within the tensor's storage, from whose start `offset` counts.
Ref<Tensor> viewStorage(const Tensor& tensor, const Dims& sizes, const Dims& strides, std::int64_t offset);

// The same bytes as elements of another type. Only the last size changes.
Ref<Tensor> reinterpret(const Tensor& tensor, DType dtype);

// The same elements in the same order under other sizes, one of which may be -1. Null if that takes a copy.
Ref<Tensor> tryView(const Tensor& tensor, Dims sizes);

// The offset of a layout's last element.
std::int64_t lastOffset(const Layout& layout);

}  // namespace taper::rt
