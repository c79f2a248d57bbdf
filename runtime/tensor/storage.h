// The memory behind tensors. A Storage is counted atomically, so that program instances can share weights.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "runtime/budget.h"
#include "runtime/tensor/device.h"

namespace taper::rt {

class Storage {
 public:
  static constexpr std::size_t kAlignment = 64;

  // Its bytes are uninitialised. Raises RuntimeError, as PyTorch does, when there is not enough memory.
  static Storage allocate(std::size_t bytes);
  static Storage allocate(std::size_t bytes, Device device);

  // Gives the system back the memory that this thread has freed, for when the sizes in use are about to change.
  static void releaseSpare();

  // On memory that `owner` keeps alive, such as a mapped file.
  static Storage borrow(std::span<std::byte> bytes, std::shared_ptr<void> owner);

  // On memory that the embedding program may change at any time. If it is read-only, a write goes to a copy.
  static Storage ofHost(std::span<std::byte> bytes, std::shared_ptr<void> owner, bool isReadOnly);

  // Has an identity but no bytes. The specialiser computes with tensors on such storage to learn their shapes.
  static Storage placeholder();

  Storage(const Storage& other) : header_(other.header_) {
    header_->references.fetch_add(1, std::memory_order_relaxed);
  }
  Storage(Storage&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  Storage& operator=(Storage other) noexcept {
    std::swap(header_, other.header_);
    return *this;
  }
  ~Storage();

  // The same bytes, where they are quickest to read again and again. Small ones share a block, which any of them keeps.
  Storage inHugePages() const;

  // Itself, or a copy on the other device.
  Storage on(Device place) const;

  // A storage with the same contents and stamp. The two share their bytes until either is written to.
  Storage twin() const;

  // For one on the embedding program's memory: moves the bytes to memory of its own.
  void endLoan() const;

  // Between these the embedding program has the address, so that nothing derived from the contents can be kept.
  void expose() const;
  void conceal() const { header_->exposures.fetch_sub(1, std::memory_order_relaxed); }
  bool isExposed() const { return header_->exposures.load(std::memory_order_relaxed) != 0; }

  bool hasOtherUsers() const { return header_->references.load(std::memory_order_relaxed) > 1; }
  Device device() const { return header_->device; }
  bool isPlaceholder() const { return header_->isPlaceholder; }
  std::byte* data() const { return header_->bytes.data(); }
  std::size_t size() const { return header_->bytes.size(); }
  const void* identity() const { return header_; }

  // Names the present contents: no other storage has this number, nor has this one after a write. See derived.h.
  std::uint64_t stamp() const;

  // Comes before the address to write to is taken.
  void noteWrite() const {
    if (header_->sharing != Sharing::None) detach();
    if (header_->stamp.load(std::memory_order_relaxed) != 0) dropStamp();
  }

  // Counts the program's writes, so that a backward pass can tell that a saved tensor has changed.
  std::uint32_t version() const { return header_->version.load(std::memory_order_relaxed); }
  void advanceVersion() const { header_->version.store(version() + 1, std::memory_order_relaxed); }

 private:
  enum class Sharing : std::uint8_t { None, ReadOnly, Twin };

  // What follows the header in its block.
  enum class Block : std::uint8_t { Bytes, Nothing, Vacated };

  struct Header {
    std::atomic<std::uint32_t> references = 1;
    std::atomic<std::uint32_t> exposures = 0;
    bool isPlaceholder = false;
    Device device = Device::Cpu;
    Sharing sharing = Sharing::None;
    Block block = Block::Bytes;
    std::atomic<std::uint32_t> version = 0;
    Budget* budget = nullptr;              // Which its bytes are charged to.
    std::atomic<std::uint64_t> stamp = 0;  // 0 until someone asks for it.
    std::span<std::byte> bytes;
    std::shared_ptr<void> owner;
  };
  static_assert(sizeof(Header) <= kAlignment);

  explicit Storage(Header* header) : header_(header) {}
  void dropStamp() const;
  void releaseCharge() const;
  void moveBytes() const;
  void detach() const;

  Header* header_;
};

}  // namespace taper::rt
