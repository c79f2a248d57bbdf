// Copies of values, as the `copy` module makes them. A copy has its original's class, and no constructor runs.
#pragma once

#include "runtime/dict.h"

namespace taper::rt {

Value shallowCopy(const Value& value);

// `memo` maps the identity of each object that has been copied to its copy.
Value deepCopy(const Value& value, Dict& memo);

}  // namespace taper::rt
