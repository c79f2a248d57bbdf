// How operators are recorded on the tape. The rules themselves are TaperScript, in `torch.autograd._rules`; all that
// has to be known beforehand is which tensors each one reads.
#pragma once

#include "ir/op.h"
#include "runtime/tensor/tape.h"

namespace taper::ir {

struct Derivative {
  std::string_view rule;

  // For each operand's gradient, the inexact operands that it reads, as 'a', 'b'... and 'r' for the results. The last
  // entry serves for all later operands.
  std::vector<std::string_view> reads;
};

// Null for an operator that leaves no record.
const Derivative* derivativeOf(const OpDef& op);

// Of a primitive, or of a composite that has a rule of its own. One that is not listed reads everything.
const Derivative& derivativeNamed(std::string_view rule);

// Replaces the history of a tensor, or of each in a tuple. The tensors in a tuple operand go to the end.
void record(const Derivative& derivative, std::span<const rt::Value> operands, const rt::Value& result);

}  // namespace taper::ir
