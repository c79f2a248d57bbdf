// Python's scoping: which variable each name in a function means, and what each closure captures.
#pragma once

#include "frontend/modules.h"

namespace taper::frontend {

// In a library module only assignments run, and the classes that compute a variable. All else in it is constant.
bool runsAtStart(const Module& module, const lang::Stmt& statement);

// Resolves a static function or a module's top level, with everything nested in it. Does nothing the second time.
void resolveNames(Definition& definition, Modules& modules);

}  // namespace taper::frontend
