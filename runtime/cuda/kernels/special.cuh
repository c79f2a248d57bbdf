// The special functions, from the same text as the host's.
#pragma once

namespace taper::rt {
inline double logGamma(double x) { return lgamma(x); }
}  // namespace taper::rt

#include "runtime/special_formulas.h"
