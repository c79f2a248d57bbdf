#include "runtime/tensor/storage.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

#include "runtime/collector.h"
#include "runtime/cuda/stream.h"
#include "runtime/error.h"
#include "runtime/tensor/derived.h"

namespace taper::rt {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;
constexpr std::size_t kSharedBlock = 4 * kHugePage;
constexpr std::size_t kSmallestMoved = std::size_t{64} << 10U;
constexpr std::size_t kMostCachedBytes = std::size_t{256} << 20U;
constexpr std::size_t kMostCachedBlocks = 64;

#ifdef TAPER_SANITIZE
constexpr bool kReusesBlocks = false;  // Reuse would hide a use after free.
#else
constexpr bool kReusesBlocks = true;
#endif

std::size_t roundUp(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

// Sizes are rounded up by at most an eighth, so that a block can serve again when a size has changed a little.
std::size_t capacityFor(std::size_t bytes) {
  const std::size_t step = std::clamp(std::bit_floor(bytes) / 8, Storage::kAlignment, kHugePage / 8);
  return Storage::kAlignment + roundUp(bytes, step);
}

// Keeps the blocks freed last. A loop asks for the same sizes again, and these are mapped and likely still in cache.
class BlockCache {
 public:
  BlockCache() { blocks_.reserve(kMostCachedBlocks + 1); }
  BlockCache(const BlockCache&) = delete;
  BlockCache& operator=(const BlockCache&) = delete;
  ~BlockCache() {
    trim(0);
    closed = true;
  }

  void* take(std::size_t capacity) {
    const auto found =
        std::find_if(blocks_.rbegin(), blocks_.rend(), [&](Block block) { return block.capacity == capacity; });
    if (found == blocks_.rend()) return nullptr;
    void* memory = found->memory;
    blocks_.erase(found.base() - 1);
    bytes_ -= capacity;
    return memory;
  }

  void give(void* memory, std::size_t capacity) {
    blocks_.push_back({memory, capacity});
    bytes_ += capacity;
    trim(kMostCachedBytes);
  }

  void trim(std::size_t limit) {
    while (bytes_ > limit || blocks_.size() > kMostCachedBlocks) {
      std::free(blocks_.front().memory);
      bytes_ -= blocks_.front().capacity;
      blocks_.erase(blocks_.begin());
    }
  }

  // Set once the thread's cache is gone, for tensors that outlive it.
  static inline thread_local bool closed = false;

 private:
  struct Block {
    void* memory;
    std::size_t capacity;
  };

  std::vector<Block> blocks_;
  std::size_t bytes_ = 0;
};

BlockCache* threadCache() {
  if (!kReusesBlocks || BlockCache::closed) return nullptr;
  thread_local BlockCache cache;
  return &cache;
}

void* allocateElements(std::size_t capacity) {
  void* memory = nullptr;
  const bool huge = capacity >= kHugePage;
  if (posix_memalign(&memory, huge ? kHugePage : Storage::kAlignment, capacity) != 0) return nullptr;
  // Fewer page faults at first touch, and fewer TLB misses after it.
  if (huge) madvise(memory, capacity / kHugePage * kHugePage, MADV_HUGEPAGE);
  return memory;
}

Storage copyOf(const Storage& original, Device place) {
  Storage copy = Storage::allocate(original.size(), place);
  if (place == Device::Cpu && original.device() == Device::Cpu) {
    std::copy_n(original.data(), original.size(), copy.data());
  } else {
    cuda::transfer(copy.data(), place, original.data(), original.device(), original.size());
  }
  return copy;
}

}  // namespace

Storage Storage::allocate(std::size_t bytes) {
  Budget* const budget = bytes == 0 ? nullptr : heap->budget;
  if (budget && !budget->allows(bytes)) heap->emptyShelves();
  if (budget && !budget->allows(bytes)) {
    raise(ErrorKind::MemoryError, "a tensor of {} bytes would pass the memory limit of {} bytes", bytes, budget->limit);
  }
  const std::size_t capacity = capacityFor(bytes);
  BlockCache* cache = threadCache();
  void* memory = cache ? cache->take(capacity) : nullptr;
  if (!memory) {
    noteAllocation(capacity);
    memory = allocateElements(capacity);
  }
  if (!memory && cache) {
    cache->trim(0);
    memory = allocateElements(capacity);
  }
  if (!memory) raise(ErrorKind::RuntimeError, "not enough memory: tried to allocate {} bytes", bytes);
  if (budget) budget->chargeStorage(bytes);
  return Storage(new (memory) Header{.budget = budget, .bytes = {static_cast<std::byte*>(memory) + kAlignment, bytes}});
}

Storage Storage::allocate(std::size_t bytes, Device device) {
  if (device == Device::Cpu) return allocate(bytes);
  const std::shared_ptr<void> block = cuda::allocate(bytes);
  Storage storage = borrow({static_cast<std::byte*>(block.get()), bytes}, block);
  storage.header_->device = device;
  isGpuInUse.store(true, std::memory_order_relaxed);
  return storage;
}

Storage Storage::on(Device place) const { return place == device() ? *this : copyOf(*this, place); }

void Storage::releaseSpare() {
  if (BlockCache* cache = threadCache()) cache->trim(0);
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

Storage Storage::borrow(std::span<std::byte> bytes, std::shared_ptr<void> owner) {
  Storage storage = allocate(0);
  storage.header_->block = Block::Nothing;
  storage.header_->bytes = bytes;
  storage.header_->owner = std::move(owner);
  return storage;
}

Storage Storage::ofHost(std::span<std::byte> bytes, std::shared_ptr<void> owner, bool isReadOnly) {
  Storage storage = borrow(bytes, std::move(owner));
  storage.header_->exposures.store(1, std::memory_order_relaxed);
  if (isReadOnly) storage.header_->sharing = Sharing::ReadOnly;
  return storage;
}

Storage Storage::twin() const {
  struct Shared {
    Shared(std::shared_ptr<void> kept, std::uint64_t name) : owner(std::move(kept)), stamp(name) {}
    Shared(const Shared&) = delete;
    Shared& operator=(const Shared&) = delete;
    ~Shared() { forgetDerived(stamp); }

    std::shared_ptr<void> owner;
    std::uint64_t stamp;
  };
  if (isExposed() || size() == 0) return copyOf(*this, device());
  if (header_->sharing != Sharing::Twin) {
    if (header_->block == Block::Bytes) moveBytes();
    header_->owner = std::make_shared<Shared>(header_->owner, stamp());
    header_->sharing = Sharing::Twin;
  }
  Storage other = borrow(header_->bytes, header_->owner);
  other.header_->device = device();
  other.header_->sharing = Sharing::Twin;
  other.header_->stamp.store(stamp(), std::memory_order_relaxed);
  return other;
}

void Storage::moveBytes() const {
  const auto copy = std::make_shared<Storage>(copyOf(*this, device()));
  if (header_->block == Block::Bytes) {
    const auto start = std::bit_cast<std::uintptr_t>(data());
    const std::size_t page = sysconf(_SC_PAGESIZE);
    if (const std::size_t skipped = roundUp(start, page) - start; size() > skipped)
      madvise(data() + skipped, (size() - skipped) / page * page, MADV_DONTNEED);
    releaseCharge();
    header_->block = Block::Vacated;
  }
  header_->bytes = copy->header_->bytes;
  header_->owner = copy;
}

void Storage::detach() const {
  moveBytes();
  if (std::exchange(header_->sharing, Sharing::None) == Sharing::Twin) header_->stamp.store(0);
}

void Storage::endLoan() const {
  const Unbudgeted unlimited;
  if (header_->exposures.load(std::memory_order_relaxed) == 1 || !header_->owner) detach();
  conceal();
}

void Storage::expose() const {
  noteWrite();
  if (isExposed()) return void(header_->exposures.fetch_add(1, std::memory_order_relaxed));
  releaseCharge();
  header_->exposures.store(1, std::memory_order_relaxed);
}

void Storage::releaseCharge() const {
  if (header_->budget) std::exchange(header_->budget, nullptr)->releaseStorage(size());
}

Storage Storage::inHugePages() const {
  struct Page {
    std::weak_ptr<void> memory;
    std::size_t used = 0;
  };
  thread_local Page page;
  if (device() != Device::Cpu || size() < kSmallestMoved || size() >= kHugePage) return *this;
  std::shared_ptr<void> memory = page.memory.lock();
  if (!memory || page.used + size() > kSharedBlock) {
    memory = {allocateElements(kSharedBlock), std::free};
    if (!memory) return *this;
    page = {memory, 0};
  }
  std::byte* place = static_cast<std::byte*>(memory.get()) + page.used;
  page.used += roundUp(size(), kAlignment);
  std::memcpy(place, data(), size());
  return borrow({place, size()}, std::move(memory));
}

Storage Storage::placeholder() {
  Storage storage = allocate(0);
  storage.header_->isPlaceholder = true;
  return storage;
}

std::uint64_t Storage::stamp() const {
  static std::atomic<std::uint64_t> last = 0;
  std::uint64_t present = header_->stamp.load(std::memory_order_relaxed);
  if (present != 0) return present;
  const std::uint64_t fresh = ++last;
  return header_->stamp.compare_exchange_strong(present, fresh) ? fresh : present;
}

void Storage::dropStamp() const { forgetDerived(header_->stamp.exchange(0)); }

Storage::~Storage() {
  if (!header_) return;
  // A sole owner cannot race with anyone, so it skips the locked instruction.
  const bool sole = header_->references.load(std::memory_order_acquire) == 1;
  if (!sole && header_->references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (header_->sharing != Sharing::Twin && header_->stamp.load(std::memory_order_relaxed) != 0) dropStamp();
  releaseCharge();
  header_->owner.reset();
  if (BlockCache* cache = header_->block == Block::Vacated ? nullptr : threadCache()) {
    cache->give(header_, capacityFor(header_->block == Block::Bytes ? size() : 0));
  } else {
    std::free(header_);
  }
}

}  // namespace taper::rt
