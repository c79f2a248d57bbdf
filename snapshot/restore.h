// What `bundle.restore` does.
#pragma once

#include <cstdint>

namespace taper::snapshot {

// Gives a saved variable its value, if its bundle is being restored on this thread.
void restoreVariable(std::int64_t slot);

}  // namespace taper::snapshot
