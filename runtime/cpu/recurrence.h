// One direction of a recurrent layer in float32. It is one kernel because its steps are too small to be operators, and
// because their sizes depend on the data.
#pragma once

#include "runtime/tensor/tensor.h"

namespace taper::rt {

struct RecurrentCell {
  std::int64_t gates;

  // Advances one sequence. `given` and `recalled` are what the input and the hidden state add to each gate in turn.
  void (*advance)(const float* given, const float* recalled, float* hidden, float* memory, std::int64_t width);
};

struct Sequences {
  Tensor& given;   // A row for each sequence in each step, one step after another.
  Tensor* counts;  // How many of the first sequences each step has, or null for all.
  Tensor& hidden;  // The states at the start, with a row for each sequence.
  Tensor& memory;
  bool isReversed;
};

// The result's rows are the hidden state for each given row, the last hidden states, and the last memories. `weights`
// is packed, with a row for each hidden feature.
Ref<Tensor> recur(const RecurrentCell& cell, const Sequences& sequences, const Tensor& weights, Tensor* bias);

}  // namespace taper::rt
