#include "runtime/cuda/memory.h"

#include <bit>
#include <mutex>

#include "runtime/collector.h"
#include "runtime/cuda/stream.h"
#include "runtime/error.h"

namespace taper::rt::cuda {
namespace {

constexpr std::size_t kSmallestBlock = 512;
constexpr std::size_t kCoarsestStep = std::size_t{2} << 20U;
constexpr std::size_t kAtomicWord = 4;

thread_local Blocks* reserving = nullptr;

class Cache {
 public:
  // Never destroyed, since a tensor may be freed at any point of the process's exit.
  static Cache& get() {
    static Cache& cache = *new Cache;
    return cache;
  }

  Blocks::value_type take(std::size_t bytes) {
    const std::size_t step =
        keeps_ ? std::clamp(std::bit_floor(bytes) / 8, kSmallestBlock, kCoarsestStep) : kAtomicWord;
    const std::size_t capacity = (std::max<std::size_t>(bytes, 1) + step - 1) / step * step;
    const std::scoped_lock lock(mutex);
    const Blocks::value_type block = find(capacity);
    use.allocated += block.first;
    use.peak = std::max(use.peak, use.allocated);
    return block;
  }

  void give(const Blocks::value_type& block) {
    const std::scoped_lock lock(mutex);
    use.allocated -= block.first;
    (reserving ? *reserving : spare).insert(block);
  }

  void releaseSpare() {
    if (spare.empty()) return;
    Driver::get().synchronise(mainStream());
    for (const auto& [capacity, memory] : std::exchange(spare, {})) {
      Driver::get().free(static_cast<std::byte*>(memory));
      use.reserved -= capacity;
    }
  }

  std::mutex mutex;
  Blocks spare;
  MemoryUse use;

 private:
  // A block serves a request of down to half its size, so sizes that keep changing do not keep adding blocks.
  Blocks::value_type find(std::size_t capacity) {
    if (!keeps_) releaseSpare();
    for (Blocks* blocks : {reserving, &spare}) {
      const auto found = blocks ? blocks->lower_bound(capacity) : Blocks::iterator();
      if (!blocks || found == blocks->end() || found->first > (keeps_ ? 2 * capacity : capacity)) continue;
      const Blocks::value_type block = *found;
      blocks->erase(found);
      return block;
    }
    noteAllocation(capacity);
    Driver& driver = Driver::get();
    std::byte* memory = driver.allocate(capacity);
    if (!memory) releaseSpare(), memory = driver.allocate(capacity);
    if (!memory) {
      raise(
          ErrorKind::OutOfMemoryError,
          "CUDA out of memory: tried to allocate {} bytes. The device has {}, of which {} are free and Taper holds {}",
          capacity, driver.properties().memory, driver.freeBytes(), use.reserved);
    }
    use.reserved += capacity;
    return {capacity, memory};
  }

  const char* setting_ = std::getenv("TAPER_CUDA_CACHING");
  bool keeps_ = !setting_ || std::string_view(setting_) != "0";
};

}  // namespace

std::shared_ptr<void> allocate(std::size_t bytes) {
  const Blocks::value_type block = Cache::get().take(bytes);
  return {block.second, [block](void* /*memory*/) { Cache::get().give(block); }};
}

void releaseSpare() {
  const std::scoped_lock lock(Cache::get().mutex);
  Cache::get().releaseSpare();
}

MemoryUse memoryUse() {
  const std::scoped_lock lock(Cache::get().mutex);
  return Cache::get().use;
}

void resetPeak() {
  const std::scoped_lock lock(Cache::get().mutex);
  Cache::get().use.peak = Cache::get().use.allocated;
}

Reservation::~Reservation() {
  const std::scoped_lock lock(Cache::get().mutex);
  Cache::get().spare.merge(blocks_);
}

void Reservation::begin() { reserving = &blocks_; }

void Reservation::end() { reserving = nullptr; }

std::size_t Reservation::bytes() const {
  std::size_t total = 0;
  for (const auto& block : blocks_) total += block.first;
  return total;
}

}  // namespace taper::rt::cuda
