#include "runtime/ambient.h"

namespace taper::rt {

void Ambient::swapWithThread() {
  std::swap(collector, collectorState());
  std::swap(mode, rt::mode);
  std::swap(printOptions, rt::printOptions);
  std::swap(random, RandomStream::ofThread());
}

}  // namespace taper::rt
