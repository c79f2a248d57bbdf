// Watches a program run. Both tiers report to it.
#pragma once

#include "ir/graph.h"

namespace taper::interpreter {

class Observer {
 public:
  virtual ~Observer() = default;

  // Only of the user's own code.
  virtual void enter(const ir::Function& /*function*/) {}
  virtual void leave() {}
  virtual void reach(lang::Span /*place*/) {}

  // Of an operator or a group that works on the elements of tensors. The results of a write are its target.
  virtual void beginKernel() {}
  virtual void endKernel(const ir::Node& /*node*/, std::span<const rt::Value> /*results*/) {}
};

inline bool isKernel(const ir::OpDef& op) {
  return op.computesTensors || (op.has(ir::kWrites | ir::kRandom) && op.name().starts_with("tensor."));
}

}  // namespace taper::interpreter
