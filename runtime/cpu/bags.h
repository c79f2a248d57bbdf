// Pooling groups of a table's rows without first gathering them, which is what `embedding_bag` does.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

enum class Pooling : std::uint8_t { Sum, Mean, Maximum };

struct Bags {
  Tensor& indices;       // The rows of all the bags, one bag after another.
  Tensor& offsets;       // Where each bag starts in `indices`.
  bool hasEnd;           // The last offset ends the last bag, which otherwise takes all that remain.
  Tensor* weights;       // Null, or a factor for each index. Only for sums.
  std::int64_t padding;  // A row that counts as absent, or -1.
};

// One row for each bag, in the table's compute type. An empty bag gives zeros. Raises RuntimeError for a bad operand.
Ref<Tensor> poolRows(Tensor& table, const Bags& bags, Pooling pooling);

}  // namespace taper::rt
