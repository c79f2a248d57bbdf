// From a Source to a checked program.
#pragma once

#include "api/outcome.h"
#include "frontend/program.h"
#include "lang/diagnostic.h"

namespace taper::api {

frontend::Options optionsFor(const Source& source, bool strict = false);

// Each throws Failure.
std::string readSource(const Source& source);
void requireNoErrors(const lang::Diagnostics& diagnostics, bool colour);
std::unique_ptr<frontend::Program> load(const Source& source, bool colour);

}  // namespace taper::api
