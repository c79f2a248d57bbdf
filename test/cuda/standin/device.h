// A stand-in for NVIDIA's driver, NVRTC, cuBLAS and cuDNN, for testing on a machine with no GPU; see docs/cuda.md.
// It is stricter than a real device: whatever would be undefined there ends the process here, with a message.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bridge.h"

namespace standin {

[[noreturn]] void fail(const std::string& problem);

inline void require(bool holds, const char* problem) {
  if (!holds) fail(problem);
}

std::int64_t setting(const char* name, std::int64_t otherwise);

// A device pointer cannot be read through. The bytes lie elsewhere, and start as NaN.
namespace memory {

std::size_t total();
std::size_t used();
std::uintptr_t allocate(std::size_t bytes);  // 0 if there is no room.
void free(std::uintptr_t pointer);

// Where the bytes of a device pointer lie. Any other word stays as it is.
std::uintptr_t translated(std::uintptr_t word);

// Whether a translated range lies within one allocation.
bool holds(std::uintptr_t address, std::size_t bytes);

// The bytes of a device pointer, which must all be allocated.
std::byte* at(const void* pointer, std::size_t bytes);

}  // namespace memory

// Work runs only when the host waits for it, so a missing wait shows.
struct Stream {
  using Work = std::vector<std::function<void()>>;

  void add(std::function<void()> work);
  void drain();

  Work queued;
  bool isCapturing = false;
};

Stream* makeStream();
Stream& streamOf(void* handle);

// Whether the thread has a context.
inline thread_local bool isBound = false;

struct Module {
  void* library;
  Bridge* bridge;
  const char* const* bounds;  // Of its own data, shared memory among it.
};

void runGrid(const Module& module, const Kernel& kernel, Triple grid, unsigned threads, void** arguments);

}  // namespace standin
