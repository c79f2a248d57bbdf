// What planning needs to know of a function's bytecode, which is worked out once.
#pragma once

#include "interpreter/liveness.h"

namespace taper::jit::native {

struct Survey {
  explicit Survey(const interpreter::Code& code);

  std::vector<interpreter::RegisterSet> live;
  std::vector<bool> isDoomed;               // Every way on from the instruction raises.
  std::vector<bool> isReachedWithoutYield;  // Of a Repeat, from the head of its loop.
  int size = 0;                             // Without those, jumps and releases.
  bool handlesExceptions = false;
};

using Surveys = std::unordered_map<const interpreter::Code*, Survey>;

}  // namespace taper::jit::native
