// The interactive prompt.
#pragma once

#include "taper/taper.h"

namespace taper::cli {

// Runs the source first, if it has a path or text. Returns the exit status.
int runRepl(const Source& source, const RunOptions& options);

}  // namespace taper::cli
