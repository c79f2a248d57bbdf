// Checks the invariants that passes and back ends rely on: scoping, terminators, operand counts and types.
#pragma once

#include "ir/graph.h"
#include "lang/diagnostic.h"

namespace taper::ir {

// False if it reported something.
bool verify(const Function& function, lang::Diagnostics& diagnostics);

// For graphs that Taper built itself. Throws std::logic_error, which names the stage at fault.
void assertValid(const Function& function, std::string_view stage);

}  // namespace taper::ir
