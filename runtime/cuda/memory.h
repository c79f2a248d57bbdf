// The GPU's memory. All work is on one stream, so a block that is freed can be handed out again at once: whatever uses
// it next runs after whatever used it last. TAPER_CUDA_CACHING=0 gives each tensor an allocation of just its size, for
// tools that check accesses.
#pragma once

#include <map>
#include <memory>

namespace taper::rt::cuda {

// Raises OutOfMemoryError, once it has given all the spare blocks back and tried again.
std::shared_ptr<void> allocate(std::size_t bytes);

void releaseSpare();

struct MemoryUse {
  std::size_t allocated = 0;
  std::size_t reserved = 0;  // With the spare blocks.
  std::size_t peak = 0;      // Of `allocated`.
};
MemoryUse memoryUse();
void resetPeak();

using Blocks = std::multimap<std::size_t, void*>;

// A graph goes on using the blocks that were freed while it was captured, so this keeps them from everything else.
class Reservation {
 public:
  Reservation() = default;
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  // In between, it takes what this thread frees, and serves this thread first.
  void begin();
  static void end();

  std::size_t bytes() const;

 private:
  Blocks blocks_;
};

}  // namespace taper::rt::cuda
