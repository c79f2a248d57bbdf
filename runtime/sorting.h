// `list.sort`.
#pragma once

#include "runtime/sequences.h"

namespace taper::rt {

// Stable. `keys` has one for each item, and may be the list itself.
void sortBy(List& list, const List& keys, bool descending);

}  // namespace taper::rt
