// A set of registers that never changes. Sets that are made from one another share all but what differs, so one for
// each instruction of a long function is cheap even if thousands of values are live throughout.
//
// It is a Patricia tree. A leaf has 64 neighbouring registers as bits, and a branch has two halves, neither empty.
#pragma once

#include <array>
#include <utility>

#include "interpreter/bytecode.h"

namespace taper::interpreter {

class RegisterSet {
 public:
  // Goes upwards.
  struct Iterator {
    using value_type = Register;
    using difference_type = std::ptrdiff_t;

    Register operator*() const { return at; }
    Iterator& operator++() { return at = set->lowestFrom(at + 1), *this; }
    Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
    bool operator==(const Iterator&) const = default;

    const RegisterSet* set = nullptr;
    Register at = kNoRegister;
  };

  RegisterSet() = default;

  // Empty for a constant, and for kNoRegister.
  static RegisterSet of(Register only);

  bool empty() const { return bits_ == 0 && !halves_; }
  bool contains(Register each) const { return lowestFrom(each) == each; }
  Iterator begin() const { return {this, lowestFrom(0)}; }
  Iterator end() const { return {this, kNoRegister}; }

  RegisterSet operator+(const RegisterSet& other) const;
  RegisterSet operator-(const RegisterSet& other) const;
  bool operator==(const RegisterSet& other) const;

 private:
  using Halves = std::array<RegisterSet, 2>;

  static constexpr std::uint32_t kLeafWidth = 64;

  static RegisterSet leaf(std::uint32_t first, std::uint64_t bits);
  static RegisterSet branch(const RegisterSet& low, const RegisterSet& high);

  Register lowestFrom(Register from) const;
  bool covers(const RegisterSet& other) const { return other.first_ - first_ < width_; }
  bool isInHighHalf(const RegisterSet& other) const { return other.first_ - first_ >= width_ / 2; }
  bool isShared(const RegisterSet& other) const {
    return first_ == other.first_ && bits_ == other.bits_ && halves_ == other.halves_;
  }
  bool hasHalves(const RegisterSet& low, const RegisterSet& high) const {
    return halves_ && halves_->front().isShared(low) && halves_->back().isShared(high);
  }

  std::uint32_t first_ = 0;  // A multiple of the width, which is a power of two.
  std::uint32_t width_ = kLeafWidth;
  std::uint64_t bits_ = 0;
  std::shared_ptr<const Halves> halves_;
};

}  // namespace taper::interpreter
