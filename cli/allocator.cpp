// The command's objects come from mimalloc, which takes a quarter off a model's time to start. Tensors do not.
#include <mimalloc.h>
#include <sys/mman.h>

#include <new>

namespace {

constexpr std::size_t kLargestUnchecked = std::size_t{64} << 20U;

// mimalloc overcommits, and a request that the machine cannot hold has to become a MemoryError.
bool fitsInMemory(std::size_t size) {
  void* trial = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, size) == 0;
}

}  // namespace

void* operator new(std::size_t size) {
  void* memory = size <= kLargestUnchecked || fitsInMemory(size) ? mi_malloc(size) : nullptr;
  if (!memory) throw std::bad_alloc();
  return memory;
}

void operator delete(void* memory) noexcept { mi_free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { mi_free(memory); }
