// Scaled dot-product attention in float32, a few queries at a time, so that their scores never leave the cache.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

struct Scoring {
  double scale;
  Tensor* mask;   // Added to the scaled scores, or null. A query that it hides every key from gives zeros.
  bool isCausal;  // A query sees only the keys up to its own position.
};

// Each is [batch, head, position, feature], and has elements. Several heads of the query may share one of the others'.
// Heads that were split out of one row stay interleaved in the result, as in PyTorch, so that a view can join them.
Ref<Tensor> attend(Tensor& query, Tensor& key, Tensor& value, const Scoring& scoring);

}  // namespace taper::rt
