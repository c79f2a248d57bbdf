// The one queue of work for the GPU. The host waits only to read a result, or to learn whether an index was in range.
#pragma once

#include <functional>

#include "runtime/cuda/memory.h"
#include "runtime/cuda/vendor/interfaces.h"

namespace taper::rt::cuda {

struct Fault;

// Whether there are a device and NVRTC.
bool isAvailable();

Handle mainStream();

// Where this thread's next piece of work goes, which is elsewhere while it captures a graph. Counts as a launch.
Handle beginWork();

void launch(Handle kernel, const Grid& grid, void** arguments);
void transfer(void* to, Device toDevice, const void* from, Device fromDevice, std::size_t bytes);
void synchronise();

// What this thread has asked of the GPU.
struct Activity {
  std::int64_t launches = 0;
  std::int64_t crossings = 0;  // Between the host and the device.
  std::int64_t checks = 0;
};
inline thread_local Activity activity;

// Calls `launch` with the place where its kernels report a bad index, and then raises for one.
void checkingIndices(const std::function<void(Fault*)>& launch);

// While one lives, bad indices raise only at `settle`, so that many checks cost one wait.
class DeferredChecks {
 public:
  DeferredChecks() { ++depth; }
  DeferredChecks(const DeferredChecks&) = delete;
  DeferredChecks& operator=(const DeferredChecks&) = delete;
  ~DeferredChecks() {
    if (--depth == 0 && isPending) discard();
  }

  static void settle();
  static void settleIfOutermost() {
    if (depth == 1 && isPending) settle();
  }

  // A kernel that checks has been launched.
  static void note();

 private:
  static void discard() noexcept;

  static inline thread_local int depth = 0;
  static inline thread_local bool isPending = false;
};

// Work that is recorded once, and then launched at the cost of one kernel. It keeps the addresses that it was given.
class Graph {
 public:
  // None of the work runs. Raises RuntimeError if it involves the host.
  explicit Graph(const std::function<void()>& work);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  void launch() const;
  std::size_t reservedBytes() const { return reservation_.bytes(); }

 private:
  Driver& driver_ = Driver::get();
  Reservation reservation_;
  Handle graph_ = nullptr;
  bool checks_ = false;
};

}  // namespace taper::rt::cuda
