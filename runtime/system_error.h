// Failures of the operating system, as the subclasses of OSError.
#pragma once

#include "runtime/value.h"

namespace taper::rt {

// Raises what `errno` says.
[[noreturn]] void raiseSystemError(const Value& filename = Value::none(), const Value& filename2 = Value::none());

// Passes on the result of a system call, unless it is negative.
template <typename Result, typename... Filenames>
Result checkSystem(Result result, const Filenames&... filenames) {
  if (result < 0) raiseSystemError(filenames...);
  return result;
}

}  // namespace taper::rt
