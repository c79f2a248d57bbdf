// The memory behind tensors. A Storage is counted atomically, so that program instances can share weights.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace taper::rt {

class Storage {
 public:
  static constexpr std::size_t kAlignment = 64;

  // Its bytes are uninitialised. Raises RuntimeError, as PyTorch does, when there is not enough memory.
  static Storage allocate(std::size_t bytes);

  // Gives the system back the memory that this thread has freed, for when the sizes in use are about to change.
  static void releaseSpare();

  // On memory that `owner` keeps alive, such as a mapped file.
  static Storage borrow(std::span<std::byte> bytes, std::shared_ptr<void> owner);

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

  bool isPlaceholder() const { return header_->isPlaceholder; }
  std::byte* data() const { return header_->bytes.data(); }
  std::size_t size() const { return header_->bytes.size(); }
  const void* identity() const { return header_; }

  // Names the present contents: no other storage has this number, nor has this one after a write. See derived.h.
  std::uint64_t stamp() const;
  void noteWrite() const {
    if (header_->stamp.load(std::memory_order_relaxed) != 0) dropStamp();
  }

 private:
  struct Header {
    std::atomic<std::uint32_t> references = 1;
    bool isPlaceholder = false;
    std::size_t capacity = 0;
    std::atomic<std::uint64_t> stamp = 0;  // 0 until someone asks for it.
    std::span<std::byte> bytes;            // They follow the header, unless they have an owner.
    std::shared_ptr<void> owner;
  };
  static_assert(sizeof(Header) <= kAlignment);

  explicit Storage(Header* header) : header_(header) {}
  void dropStamp() const;

  Header* header_;
};

}  // namespace taper::rt
