// One integer per dimension: sizes, strides or an order. Up to six are stored inline.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace taper::rt {

class Dims {
 public:
  Dims() = default;
  Dims(std::initializer_list<std::int64_t> values) : Dims(std::span(values)) {}
  explicit Dims(std::span<const std::int64_t> values) {
    for (const std::int64_t value : values) append(value);
  }

  static Dims filled(std::int64_t count, std::int64_t value) {
    Dims dims;
    while (dims.size() < count) dims.append(value);
    return dims;
  }

  std::int64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  std::int64_t* begin() { return spilled_.empty() ? inline_.data() : spilled_.data(); }
  const std::int64_t* begin() const { return spilled_.empty() ? inline_.data() : spilled_.data(); }
  std::int64_t* end() { return begin() + size_; }
  const std::int64_t* end() const { return begin() + size_; }
  std::int64_t& operator[](std::int64_t index) { return begin()[index]; }
  std::int64_t operator[](std::int64_t index) const { return begin()[index]; }
  bool operator==(const Dims& other) const {
    if (size_ != other.size_) return false;
    for (std::int64_t index = 0; index < size_; ++index) {
      if ((*this)[index] != other[index]) return false;
    }
    return true;
  }

  void append(std::int64_t value) {
    if (spilled_.empty() && size_ == std::ssize(inline_)) spilled_.assign(inline_.begin(), inline_.end());
    if (!spilled_.empty()) spilled_.resize(size_ + 1);
    begin()[size_++] = value;
  }

  void insert(std::int64_t index, std::int64_t value) {
    append(value);
    std::rotate(begin() + index, end() - 1, end());
  }

  void erase(std::int64_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    --size_;
  }

 private:
  std::array<std::int64_t, 6> inline_{};
  std::vector<std::int64_t> spilled_;
  std::int64_t size_ = 0;
};

}  // namespace taper::rt
