// The special functions, for the host.
#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): the formulas use the global names, as CUDA has them.

namespace taper::rt {

// Unlike std::lgamma, it may be called on several threads.
inline double logGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

}  // namespace taper::rt

#include "runtime/special_formulas.h"
