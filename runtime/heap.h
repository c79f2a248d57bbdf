// Where a program instance's small objects come from: a stack of freed blocks for each size, in front of `operator
// new`. A block belongs to no heap, so any may take it back. Native code pops these stacks itself.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <utility>

#include "runtime/budget.h"

namespace taper::rt {

// Set by a signal handler.
inline constinit std::atomic<bool> interruptRequested = false;

class Heap {
 public:
  static constexpr std::size_t kGrain = 16;
  static constexpr std::size_t kLargestKept = 256;

  struct Shelf {
    void** top = nullptr;
    void** bottom = nullptr;
    void** limit = nullptr;
  };

  // Keeps nothing until `open` is called.
  constexpr Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  void open();
  void emptyShelves();

  // These go past the shelves. Over the budget, a large block is refused and a small one interrupts the program.
  void* allocate(std::size_t bytes) {
    if (budget) [[unlikely]]
      return allocateCounted(rounded(bytes));
    return ::operator new(rounded(bytes));
  }
  void free(void* block, std::size_t bytes) noexcept {
    if (budget) [[unlikely]]
      budget->blocks -= std::min(budget->blocks, rounded(bytes));
    ::operator delete(block);
  }

  static constexpr std::size_t rounded(std::size_t bytes) { return (bytes + kGrain - 1) / kGrain * kGrain; }
  Shelf& shelfFor(std::size_t bytes) { return shelves_[rounded(bytes) / kGrain]; }

  // Set when the program should stop between two instructions: a collection is due, or a generator was dropped.
  std::atomic<bool> choresPending = false;

  // Calls, loop back edges and sleeps take it, and raise KeyboardInterrupt. Native code keeps its address.
  std::atomic<bool>* interruption = &interruptRequested;
  Budget* budget = nullptr;  // Owned.

 private:
  void* allocateCounted(std::size_t bytes);

  std::array<Shelf, kLargestKept / kGrain + 1> shelves_{};
  void** places_ = nullptr;
};

// The heap of the instance that is running on this thread. Otherwise one that is never opened.
inline constinit Heap closedHeap;
inline thread_local constinit Heap* heap = &closedHeap;

inline bool takeInterrupt() {
  return heap->interruption->load(std::memory_order_relaxed) && heap->interruption->exchange(false);
}

class HeapScope {
 public:
  explicit HeapScope(Heap& own) : previous_(std::exchange(heap, &own)) {}
  HeapScope(const HeapScope&) = delete;
  HeapScope& operator=(const HeapScope&) = delete;
  ~HeapScope() { heap = previous_; }

 private:
  Heap* previous_;
};

// While one lives, the running instance has no limit on its memory.
class Unbudgeted {
 public:
  Unbudgeted() : budget_(heap->budget), limit_(budget_ ? std::exchange(budget_->limit, SIZE_MAX) : 0) {}
  Unbudgeted(const Unbudgeted&) = delete;
  Unbudgeted& operator=(const Unbudgeted&) = delete;
  ~Unbudgeted() {
    if (budget_) budget_->limit = limit_;
  }

 private:
  Budget* budget_;
  std::size_t limit_;
};

// All of `Heap::rounded(bytes)` may be used.
inline void* allocateBlock(std::size_t bytes) {
  if (bytes <= Heap::kLargestKept) {
    if (Heap::Shelf& shelf = heap->shelfFor(bytes); shelf.top != shelf.bottom) return *--shelf.top;
  }
  return heap->allocate(bytes);
}

inline void freeBlock(void* block, std::size_t bytes) noexcept {
  if (bytes <= Heap::kLargestKept) {
    if (Heap::Shelf& shelf = heap->shelfFor(bytes); shelf.top != shelf.limit) return void(*shelf.top++ = block);
  }
  heap->free(block, bytes);
}

// A base for the classes whose objects are such blocks.
struct InBlocks {
  static void* operator new(std::size_t bytes) { return allocateBlock(bytes); }
  static void operator delete(void* block, std::size_t bytes) { freeBlock(block, bytes); }
};

}  // namespace taper::rt
