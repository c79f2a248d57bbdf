// The partial evaluator. It runs a function from one instruction on, following calls, on what is known of the frame:
// tags, classes, the layouts of tensors, and numbers that have not been seen to change. What is left is a flat graph of
// guards and tensor primitives. So it is the inliner, folder, unroller and shape inference in one.
//
// A region changes nothing that existed before it: it ends before the first instruction of its own frame that would,
// or that depends on the elements of a tensor. So when a guard fails, or anything in a region raises, the interpreter
// can simply run the same instructions itself.
#pragma once

#include "interpreter/liveness.h"
#include "interpreter/machine.h"
#include "jit/residual.h"

namespace taper::jit {

struct Region {
  ir::Function function;  // From the inputs to the outputs.
  interpreter::RegisterSet inputs;
  interpreter::RegisterSet outputs;
  interpreter::RegisterSet released;
  interpreter::Address resume = 0;
  int tensorOperators = 0;  // Not counting views.
};

struct Frame {
  interpreter::Code& code;
  std::span<const interpreter::RegisterSet> live;
  const rt::Value* registers;
  interpreter::Address start;
};

struct Specialisation {
  std::unique_ptr<Region> region;            // Null if no tensor operator was reached.
  std::vector<interpreter::Address> passed;  // The frame's instructions that the specialiser got through.
  std::string obstacle;                      // What stopped it.
};

Specialisation specialise(interpreter::Machine& machine, const Frame& frame, History& history);

// Removes what the region does not need, and forms its groups.
void optimise(Region& region, bool verify);

}  // namespace taper::jit
