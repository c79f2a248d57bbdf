// Prints a plan as CUDA C++. Nest number 2 becomes the kernel `nest2`.
#pragma once

#include "fuser/cuda/mapping.h"

namespace taper::fuser::cuda {

// The slots that a nest's kernel takes, in order: its buffers', and then all the symbols'.
std::vector<std::size_t> parametersOf(const Kernel& kernel, const Nest& nest);

std::string emit(const Plan& plan);

}  // namespace taper::fuser::cuda
