#include "runtime/dict.h"

#include <algorithm>
#include <bit>

#include "runtime/compare.h"

namespace taper::rt {

// Ints hash to themselves, so the bits are mixed here.
std::size_t Dict::firstSlot(std::size_t hash) const {
  return (hash * 0x9E3779B97F4A7C15U) >> (std::countl_zero(index_.size()) + 1);
}

std::uint32_t Dict::locate(const Value& key, std::size_t hash) const {
  if (index_.empty()) return kEmpty;
  // Nothing is held across `equal`, which may run a script that changes this table.
  for (std::size_t slot = firstSlot(hash); !index_.empty(); ++slot) {
    const std::uint32_t entry = index_[slot & (index_.size() - 1)];
    if (entry == kEmpty) break;
    if (entry >= entries_.size() || entries_[entry].hash != hash || !entries_[entry].key.isBound()) continue;
    if (sameOrEqual(Value(entries_[entry].key), key) && entry < entries_.size()) return entry;
  }
  return kEmpty;
}

Value Dict::find(const Value& key) const {
  const std::uint32_t entry = locate(key, hashOf(key));
  return entry == kEmpty ? Value() : entries_[entry].value;
}

Value Dict::erase(const Value& key) {
  const std::uint32_t entry = locate(key, hashOf(key));
  if (entry == kEmpty) return {};
  --size_;
  entries_[entry].key.clear();
  Value value = std::move(entries_[entry].value);
  while (!entries_.empty() && !entries_.back().key.isBound()) entries_.pop_back();
  leadingHoles_ = std::min(leadingHoles_, entries_.size());
  while (leadingHoles_ < entries_.size() && !entries_[leadingHoles_].key.isBound()) ++leadingHoles_;
  return value;
}

std::int64_t Dict::seek(std::int64_t position) const {
  for (std::size_t entry = std::max<std::size_t>(position, leadingHoles_); entry < entries_.size(); ++entry) {
    if (entries_[entry].key.isBound()) return static_cast<std::int64_t>(entry);
  }
  return -1;
}

void Dict::set(const Value& key, Value value) {
  const std::size_t hash = hashOf(key);
  noteStore(key);
  noteStore(value);
  if (const std::uint32_t entry = locate(key, hash); entry != kEmpty) {
    entries_[entry].value = std::move(value);
    return;
  }
  if (2 * links_ >= index_.size()) rebuild();
  entries_.push_back({key, std::move(value), hash});
  ++size_;
  link(entries_.size() - 1);
}

void Dict::clear() {
  index_.clear();
  size_ = 0;
  leadingHoles_ = 0;
  entries_.clear();
}

void Dict::link(std::uint32_t entry) {
  std::size_t slot = firstSlot(entries_[entry].hash);
  while (index_[slot] != kEmpty) slot = (slot + 1) & (index_.size() - 1);
  index_[slot] = entry;
  ++links_;
}

void Dict::rebuild() {
  std::vector<std::uint32_t> index(std::bit_ceil(std::max<std::size_t>(8, 3 * size_)), kEmpty);
  std::erase_if(entries_, [](const Entry& entry) { return !entry.key.isBound(); });
  index_ = std::move(index);
  links_ = leadingHoles_ = 0;
  for (std::uint32_t entry = 0; entry < entries_.size(); ++entry) link(entry);
}

}  // namespace taper::rt
