// Calls from a script out to the embedding program.
#pragma once

#include <functional>

#include "ir/op.h"

namespace taper::api {

// Runs the host's code on the host's stack, and raises what it throws in the script.
void callHost(const std::function<void()>& body);

void addHostOps(ir::Registry& ops);

}  // namespace taper::api
