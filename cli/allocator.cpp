// The command's objects come from mimalloc, which takes a quarter off a model's time to start. Tensors do not.
#include <mimalloc.h>
#include <sys/mman.h>

#include <array>
#include <new>

namespace {

constexpr std::size_t kLargestUnchecked = std::size_t{64} << 20U;

// mimalloc overcommits, and a request that the machine cannot hold has to become a MemoryError.
bool fitsInMemory(std::size_t size) {
  void* trial = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, size) == 0;
}

// Raising MemoryError and handling it take memory too. So a thread holds a few blocks, which it never touches, and
// gives one up at each failure.
class Reserve {
 public:
  // Taken up only by a thread that allocates much, and made good when there is room again.
  void noteAllocation() {
    if (--untilRefill_ == 0) [[unlikely]]
      refill();
  }

  void spend() {
    if (count_ > 0) mi_free(blocks_[--count_]);
  }

 private:
  static constexpr std::size_t kBlockBytes = std::size_t{4} << 20U;
  static constexpr int kBetweenRefills = 4096;

  // It takes a block only if it can get two, so the one just given up stays with the program.
  [[gnu::noinline]] void refill() {
    untilRefill_ = kBetweenRefills;
    if (count_ == blocks_.size()) return;
    void* const margin = mi_malloc(kBlockBytes);
    while (margin && count_ < blocks_.size() && (blocks_[count_] = mi_malloc(kBlockBytes))) ++count_;
    mi_free(margin);
  }

  std::array<void*, 3> blocks_{};
  std::size_t count_ = 0;
  int untilRefill_ = kBetweenRefills;
};

thread_local constinit Reserve reserve;

}  // namespace

// This form is for callers that raise nothing, so it leaves the reserve alone.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  reserve.noteAllocation();
  return size <= kLargestUnchecked || fitsInMemory(size) ? mi_malloc(size) : nullptr;
}

void* operator new(std::size_t size) {
  if (void* const memory = operator new(size, std::nothrow)) return memory;
  reserve.spend();
  throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { mi_free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { mi_free(memory); }
