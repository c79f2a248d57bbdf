// The partial evaluator. It runs a function from one instruction on, following calls, on what is known of the frame:
// tags, classes, the layouts of tensors, and numbers that have not been seen to change. What is left is a flat graph of
// guards and tensor primitives. So it is the inliner, folder, unroller and shape inference in one.
#pragma once

#include "interpreter/liveness.h"
#include "interpreter/machine.h"
#include "jit/region.h"

namespace taper::jit {

struct Frame {
  interpreter::Code& code;
  std::span<const interpreter::RegisterSet> live;
  const rt::Value* registers;
  interpreter::Address start;
};

struct Specialisation {
  std::unique_ptr<Region> region;            // Null if no tensor operator was reached.
  std::vector<interpreter::Address> passed;  // The frame's instructions that the specialiser got through.
  Obstacle obstacle;
};

Specialisation specialise(interpreter::Machine& machine, const Frame& frame, Histories& histories);

}  // namespace taper::jit
