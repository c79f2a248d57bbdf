// Tensors as PyTorch prints them.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

struct PrintOptions {
  std::int64_t precision = 4;
  double threshold = 1000;  // A tensor with more elements shows only its edges.
  std::int64_t edgeItems = 3;
  std::int64_t lineWidth = 80;
  std::optional<bool> isScientific;
};
inline thread_local PrintOptions printOptions;

std::string describe(const Tensor& tensor);

}  // namespace taper::rt
