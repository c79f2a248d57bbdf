// A dry run prints nothing and changes no file.
#pragma once

#include "runtime/error.h"

namespace taper::stdlib {

inline thread_local constinit bool isDryRun = false;

inline void refuseChangeInDryRun() {
  if (isDryRun) rt::raise(rt::ErrorKind::RuntimeError, "a program that is only being checked cannot change files");
}

}  // namespace taper::stdlib
