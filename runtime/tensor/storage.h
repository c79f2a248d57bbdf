// The memory behind tensors. A Storage is counted atomically, so that program instances can share weights.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace taper::rt {

class Storage {
 public:
  static constexpr std::size_t kAlignment = 64;

  // Its bytes are uninitialised. Raises RuntimeError, as PyTorch does, when there is not enough memory.
  static Storage allocate(std::size_t bytes);

  // Has an identity but no bytes. The specialiser computes with tensors on such storage to learn their shapes.
  static Storage placeholder();

  Storage(const Storage& other) : header_(other.header_) {
    header_->references.fetch_add(1, std::memory_order_relaxed);
  }
  Storage(Storage&& other) noexcept : header_(std::exchange(other.header_, nullptr)) {}
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  bool isPlaceholder() const { return header_->isPlaceholder; }
  std::byte* data() const { return reinterpret_cast<std::byte*>(header_) + kAlignment; }
  const void* identity() const { return header_; }

  // Counts writes in place.
  std::uint64_t version() const { return header_->version; }
  void noteWrite() const { ++header_->version; }

 private:
  struct Header {
    std::atomic<std::uint32_t> references = 1;
    bool isPlaceholder = false;
    std::size_t capacity = 0;
    std::uint64_t version = 0;
  };

  explicit Storage(Header* header) : header_(header) {}

  Header* header_;
};

}  // namespace taper::rt
