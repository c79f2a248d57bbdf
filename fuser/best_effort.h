// Compiling only adds speed, so a failure to compile must cost nothing else.
#pragma once

#include <new>

namespace taper::fuser {

// False if the work failed. If it is strict, as for tests, only a lack of memory is excused.
template <typename Work>
bool bestEffort(bool isStrict, const Work& work) {
  try {
    work();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  } catch (...) {
    if (isStrict) throw;
    return false;
  }
}

}  // namespace taper::fuser
