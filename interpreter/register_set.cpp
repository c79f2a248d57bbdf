#include "interpreter/register_set.h"

#include <bit>

namespace taper::interpreter {

RegisterSet RegisterSet::of(Register only) {
  if (only < 0 || only == kNoRegister) return {};
  return leaf(only / kLeafWidth * kLeafWidth, std::uint64_t{1} << only % kLeafWidth);
}

RegisterSet RegisterSet::leaf(std::uint32_t first, std::uint64_t bits) {
  RegisterSet set;
  if (bits != 0) set.first_ = first, set.bits_ = bits;
  return set;
}

RegisterSet RegisterSet::branch(const RegisterSet& low, const RegisterSet& high) {
  if (low.empty() || high.empty()) return low.empty() ? high : low;
  RegisterSet set;
  set.width_ = 2 * std::bit_floor(low.first_ ^ high.first_);
  set.first_ = low.first_ / set.width_ * set.width_;
  set.halves_ = std::make_shared<const Halves>(Halves{low, high});
  return set;
}

Register RegisterSet::lowestFrom(Register from) const {
  const auto skipped = static_cast<std::uint32_t>(std::max<std::int64_t>(std::int64_t{from} - first_, 0));
  if (skipped >= width_) return kNoRegister;
  if (halves_) {
    const Register low = halves_->front().lowestFrom(from);
    return low != kNoRegister ? low : halves_->back().lowestFrom(from);
  }
  const std::uint64_t rest = bits_ >> skipped;
  return rest == 0 ? kNoRegister : static_cast<Register>(first_ + skipped + std::countr_zero(rest));
}

RegisterSet RegisterSet::operator+(const RegisterSet& other) const {
  if (other.empty() || isShared(other)) return *this;
  if (empty()) return other;
  if (width_ < other.width_) return other + *this;
  if (!covers(other)) return first_ < other.first_ ? branch(*this, other) : branch(other, *this);
  if (!halves_) return leaf(first_, bits_ | other.bits_);
  Halves halves = *halves_;
  auto& [low, high] = halves;
  if (width_ == other.width_) {
    low = low + other.halves_->front();
    high = high + other.halves_->back();
  } else {
    RegisterSet& half = isInHighHalf(other) ? high : low;
    half = half + other;
  }
  return hasHalves(low, high) ? *this : other.hasHalves(low, high) ? other : branch(low, high);
}

RegisterSet RegisterSet::operator-(const RegisterSet& other) const {
  if (empty() || isShared(other)) return {};
  if (width_ < other.width_) return other.covers(*this) ? *this - (*other.halves_)[other.isInHighHalf(*this)] : *this;
  if (other.empty() || !covers(other)) return *this;
  if (!halves_) return leaf(first_, bits_ & ~other.bits_);
  const RegisterSet low = halves_->front() - other;
  const RegisterSet high = halves_->back() - other;
  return hasHalves(low, high) ? *this : branch(low, high);
}

bool RegisterSet::operator==(const RegisterSet& other) const {
  return isShared(other) || (halves_ && other.halves_ && *halves_ == *other.halves_);
}

}  // namespace taper::interpreter
