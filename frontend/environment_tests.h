// Tests on the version of Python and on the platform. They are decided from their syntax, because the branch for
// another version or platform tends to name what does not exist here.
#pragma once

#include "frontend/modules.h"

namespace taper::frontend {

// The outcome of `sys.version_info >= (3, 8)`, `sys.platform.startswith("win")` or the like. Empty for anything else.
std::optional<bool> decideEnvironmentTest(Modules& modules, Module& module, const lang::Expr& test);

}  // namespace taper::frontend
