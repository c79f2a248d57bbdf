// Places expressions in loops. For a CPU it also chooses the vectors and threads, which cuda/mapping.h does for a GPU.
//
// Each scalar is computed in the outermost loop that binds all its variables. What that leaves to be computed again is
// kept instead: in a row buffer if an earlier inner loop had it, as softmax has its exponentials, or in a temporary
// that an earlier nest fills if it does not depend on some outer loop, as with a reduction down columns.
#pragma once

#include "fuser/lower.h"

namespace taper::fuser {

struct Target {
  int lanes;  // Of float32, in one vector register.
  bool isGpu = false;
  bool keepsRows = true;
};

// Lowers and schedules. Empty if the group is too irregular.
std::optional<Kernel> plan(const Outline& outline, const Target& target);

// Chooses each nest's parallel loop, and how its memory traffic meets the caches.
void tune(Kernel& kernel);

}  // namespace taper::fuser
