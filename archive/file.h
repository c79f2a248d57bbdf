// What the formats share: reading a file in place, and replacing one safely.
#pragma once

#include <functional>
#include <string>

#include "runtime/tensor/tensor.h"

namespace taper::archive {

static_assert(std::endian::native == std::endian::little);

// Bytes that may be written to, and what keeps them alive.
struct Content {
  // The mapping is private, so a write never reaches the file. Raises OSError.
  static Content ofFile(const std::string& path);
  static Content ofBytes(std::string bytes);

  std::string_view text() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
  Content part(std::size_t offset, std::size_t size) const { return {bytes.subspan(offset, size), owner}; }

  std::span<std::byte> bytes;
  std::shared_ptr<void> owner;
};

// Kernels rely on a bool being 0 or 1.
void normaliseBools(std::span<std::byte> bytes);

rt::Storage copyToStorage(std::span<const std::byte> bytes);

// In place, unless that would leave the elements unaligned.
rt::Storage storageOn(const Content& content, rt::DType dtype);

// Takes the pieces of a file, in order.
using Sink = std::function<void(std::string_view)>;
using Writing = std::function<void(const Sink&)>;

// A file at `path` is replaced only once the new one is complete. Raises OSError.
void replaceFile(const std::string& path, const Writing& write);

std::string collect(const Writing& write);

// Little-endian, as all the formats are.
template <typename Number>
void appendNumber(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

// Reads bytes from the front. At their end it calls `onEnd`, which raises.
class Cursor {
 public:
  Cursor(std::string_view bytes, std::function<void()> onEnd) : rest_(bytes), onEnd_(std::move(onEnd)) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) onEnd_();
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  template <typename Number>
  Number number() {
    Number result{};
    std::ranges::copy(take(sizeof result), reinterpret_cast<char*>(&result));
    return result;
  }

 private:
  std::string_view rest_;
  std::function<void()> onEnd_;
};

}  // namespace taper::archive
