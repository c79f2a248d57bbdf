// Lowers a checked instance to graph IR. Inference has decided everything but SSA form, which is built here.
#pragma once

#include "frontend/instance.h"

namespace taper::frontend {

// `declare` gives the function for an instance that this one calls.
void lower(const Instance& instance, ir::Function& function, const std::function<ir::Function&(Instance&)>& declare);

}  // namespace taper::frontend
