// A limit on the memory of one program instance. It counts the heap's blocks and the host's tensors.
#pragma once

#include <atomic>
#include <cstdint>

namespace taper::rt {

class Budget {
 public:
  // It lives until it has been closed, and its last storage has been given back.
  static Budget* open() { return new Budget; }
  void close() { releaseStorage(kOpen); }

  bool allows(std::size_t more) const {
    return more <= limit && blocks + storages_.load(std::memory_order_relaxed) - kOpen <= limit - more;
  }

  void chargeStorage(std::size_t bytes) { storages_.fetch_add(bytes, std::memory_order_relaxed); }

  // On any thread.
  void releaseStorage(std::size_t bytes) {
    if (storages_.fetch_sub(bytes, std::memory_order_acq_rel) == bytes) delete this;
  }

  std::size_t limit = SIZE_MAX;
  std::size_t blocks = 0;
  bool wasExceeded = false;  // By a small block, which is never refused: raising an exception takes some.

 private:
  static constexpr std::size_t kOpen = 1;

  Budget() = default;

  std::atomic<std::size_t> storages_ = kOpen;
};

}  // namespace taper::rt
