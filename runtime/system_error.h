// Failures of the operating system, as the subclasses of OSError.
#pragma once

#include "runtime/error.h"

namespace taper::rt {

// Raises what `errno` says.
[[noreturn]] void raiseSystemError(const Value& filename = Value::none(), const Value& filename2 = Value::none());

// Passes on the result of a system call, unless it is negative.
template <typename Result, typename... Filenames>
Result checkSystem(Result result, const Filenames&... filenames) {
  if (result < 0) raiseSystemError(filenames...);
  return result;
}

// Raises KeyboardInterrupt if Ctrl-C is pending.
void checkInterrupt();

// A Ctrl-C that came just before a wait began cannot cut it short, so a long wait looks for one this often.
inline constexpr int kLongestWaitMilliseconds = 100;

// What went wrong, such as "No space left on device".
std::string reasonFor(const Error& error);

}  // namespace taper::rt
