// Cuts a module's top level down, so that one of its functions can be tried without the rest of the program running.
#pragma once

#include "lang/ast.h"

namespace taper::frontend {

// Keeps the imports, the last statement, and whatever binds or may change a name that a kept statement uses.
void keepWhatTheLastNeeds(lang::Body& body);

}  // namespace taper::frontend
