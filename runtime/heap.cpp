#include "runtime/heap.h"

#include <new>

namespace taper::rt {
namespace {

// The address sanitizer has to see each block go.
#ifdef TAPER_SANITIZE
constexpr std::size_t kBytesOnShelf = 0;
#else
constexpr std::size_t kBytesOnShelf = std::size_t{2} << 20U;
#endif

std::size_t roomOn(std::size_t shelf) { return shelf == 0 ? 0 : kBytesOnShelf / (shelf * Heap::kGrain); }

}  // namespace

void Heap::open() {
  std::size_t total = 0;
  for (std::size_t index = 0; index < shelves_.size(); ++index) total += roomOn(index);
  void** next = places_ = new void*[total];
  for (std::size_t index = 0; index < shelves_.size(); next += roomOn(index++))
    shelves_[index] = {next, next, next + roomOn(index)};
}

void Heap::emptyShelves() {
  for (std::size_t index = 0; index < shelves_.size(); ++index) {
    for (Shelf& shelf = shelves_[index]; shelf.top != shelf.bottom;) free(*--shelf.top, index * kGrain);
  }
}

void* Heap::allocateCounted(std::size_t bytes) {
  constexpr std::size_t kSmallestRefused = 4096;
  if (!budget->allows(bytes)) emptyShelves();
  if (!budget->allows(bytes)) {
    if (bytes >= kSmallestRefused) throw std::bad_alloc();
    budget->wasExceeded = true;
    interruption->store(true, std::memory_order_relaxed);
  }
  void* const block = ::operator new(bytes);
  budget->blocks += bytes;
  return block;
}

Heap::~Heap() {
  emptyShelves();
  delete[] places_;
  if (budget) budget->close();
}

}  // namespace taper::rt
