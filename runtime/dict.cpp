#include "runtime/dict.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/compare.h"
#include "runtime/objects.h"
#include "runtime/str.h"

namespace taper::rt {
namespace {

constexpr std::size_t kFewestSlots = 8;
constexpr std::size_t kMostSlots = std::size_t{1} << 31U;
constexpr std::int64_t kQuadruplesBelow = 4096;
constexpr int kDeepestPlainKey = 4;

enum class Match : std::uint8_t { No, Yes, Undecided };

// Ints hash to themselves, so the bits are mixed here.
std::uint32_t spread(std::size_t hash) { return ((hash ^ hash >> 32U) * 0x9E3779B97F4A7C15U) >> 32U; }

std::size_t blockBytes(std::size_t slots) { return slots / 2 * sizeof(Dict::Entry) + slots * sizeof(std::uint32_t); }

bool isPlainKey(const Value& key, int depth = 0) {
  if (!key.isObject() || key.is(Tag::Str)) return true;
  if (!key.is(Tag::Tuple) && !key.is(Tag::Instance)) return false;
  const Class* type = key.is(Tag::Tuple) ? key.as<Tuple>().type : key.as<Instance>().type;
  if (type && (type->defines(SpecialMethod::Hash) || type->defines(SpecialMethod::Equal) || type->valueSlot))
    return false;
  return key.is(Tag::Instance) ||
         (depth < kDeepestPlainKey &&
          std::ranges::all_of(key.as<Tuple>().items(), [&](const Value& item) { return isPlainKey(item, depth + 1); }));
}

// The second is plain.
Match matchPlainly(const Value& held, const Value& key) {
  if (held.isSame(key)) return Match::Yes;
  if (held.isNumber() && key.isNumber()) return compareNumbers(held, key) == 0 ? Match::Yes : Match::No;
  if (held.is(Tag::Str) && key.is(Tag::Str)) return held.as<Str>().equals(key.as<Str>()) ? Match::Yes : Match::No;
  if (!held.is(Tag::Tuple) || !key.is(Tag::Tuple) || held.as<Tuple>().size != key.as<Tuple>().size)
    return isPlainKey(held) ? Match::No : Match::Undecided;
  if (held.as<Tuple>().type && !isPlainKey(held)) return Match::Undecided;
  for (std::size_t index = 0; index < key.as<Tuple>().size; ++index) {
    const Match match = matchPlainly(held.as<Tuple>().items()[index], key.as<Tuple>().items()[index]);
    if (match != Match::Yes) return match;
  }
  return Match::Yes;
}

}  // namespace

// Nothing is held across `matches`, which may run a script that changes this table.
template <typename Matches>
[[gnu::always_inline]] inline Dict::Entry* Dict::search(std::size_t hash, Matches matches) const {
  const std::uint32_t bits = spread(hash);
  for (std::uint32_t slot = bits; index_; ++slot) {
    const Slot link = index_[slot & mask_];
    if (link == kEmpty) break;
    const std::int64_t entry = link ^ (bits & ~mask_);
    if (entry >= count_ || entries_[entry].hash != hash) continue;
    const Match match = matches(entries_[entry].key);
    if (match == Match::Undecided) return undecided();
    if (match == Match::Yes && entry < count_) return entries_ + entry;
  }
  return nullptr;
}

Dict::Entry* Dict::probeInt(std::int64_t key) const noexcept {
  const Value sought = Value::ofInt(key);
  return search(hashInt(key), [&](const Value& held) {
    return held.isSame(sought) ? Match::Yes : matchPlainly(held, Value::ofInt(key));
  });
}

Dict::Entry* Dict::probeStr(const Str& key) const noexcept {
  return search(key.hash(), [&](const Value& held) {
    if (!held.is(Tag::Str)) return isPlainKey(held) ? Match::No : Match::Undecided;
    return held.object() == &key || key.equals(held.as<Str>()) ? Match::Yes : Match::No;
  });
}

Dict::Entry* Dict::probe(const Value& key) const noexcept {
  if (key.is(Tag::Int)) return probeInt(key.asInt());
  if (key.is(Tag::Str)) return probeStr(key.as<Str>());
  if (!isPlainKey(key)) return undecided();
  return search(hashPlain(key), [&](const Value& held) { return matchPlainly(held, key); });
}

Dict::Entry* Dict::locate(const Value& key, std::size_t hash) const {
  return search(hash, [&](const Value& held) {
    return held.isBound() && sameOrEqual(Value(held), key) ? Match::Yes : Match::No;
  });
}

Value Dict::find(const Value& key) const {
  const Entry* entry = probe(key);
  if (entry == undecided()) entry = locate(key, hashOf(key));
  return entry ? entry->value : Value();
}

Value Dict::erase(const Value& key) {
  Entry* entry = probe(key);
  if (entry == undecided()) entry = locate(key, hashOf(key));
  if (!entry || !entry->key.isBound()) return {};
  --size_;
  entry->key.clear();
  Value value = std::move(entry->value);
  while (count_ > 0 && !entries_[count_ - 1].key.isBound()) unlinkLast();
  leadingHoles_ = std::min(leadingHoles_, count_);
  while (leadingHoles_ < count_ && !entries_[leadingHoles_].key.isBound()) ++leadingHoles_;
  return value;
}

std::int64_t Dict::seek(std::int64_t position) const {
  for (std::int64_t entry = position < 0 ? count_ : std::max(position, leadingHoles_); entry < count_; ++entry) {
    if (entries_[entry].key.isBound()) return entry;
  }
  return -1;
}

void Dict::set(const Value& key, Value value) {
  Entry* entry = probe(key);
  if (!entry) return add(key, std::move(value));
  if (entry == undecided()) {
    const std::size_t hash = hashOf(key);
    entry = locate(key, hash);
    if (!entry || !entry->key.isBound()) return add(key, std::move(value), hash);
  }
  noteStore(value);
  entry->value = std::move(value);
}

void Dict::add(const Value& key, Value value) { add(key, std::move(value), hashPlain(key)); }

[[gnu::always_inline]] inline void Dict::add(const Value& key, Value value, std::size_t hash) {
  if (!entries_ || count_ > mask_ / 2) rebuild();
  noteStore(key);
  noteStore(value);
  new (entries_ + count_) Entry{key, std::move(value), hash};
  ++size_;
  link(count_++);
}

void Dict::clear() {
  Entry* const entries = std::exchange(entries_, nullptr);
  const std::int64_t count = std::exchange(count_, 0);
  index_ = nullptr;
  size_ = leadingHoles_ = 0;
  std::destroy_n(entries, count);
  if (entries) freeBlock(entries, blockBytes(std::size_t{mask_} + 1));
}

void Dict::link(std::int64_t entry) {
  const std::uint32_t bits = spread(entries_[entry].hash);
  std::uint32_t slot = bits;
  while (index_[slot & mask_] != kEmpty) ++slot;
  index_[slot & mask_] = entry | (bits & ~mask_);
}

// No search has to pass the newest link.
void Dict::unlinkLast() {
  std::uint32_t slot = spread(entries_[--count_].hash);
  while ((index_[slot & mask_] & mask_) != count_) ++slot;
  index_[slot & mask_] = kEmpty;
}

// An Entry can be moved by copying its bytes.
void Dict::rebuild() {
  const std::size_t slots =
      std::bit_ceil(std::max<std::size_t>(kFewestSlots, (size_ < kQuadruplesBelow ? 6 : 3) * size_));
  if (slots > kMostSlots) throw std::bad_alloc();
  auto* const entries = static_cast<Entry*>(allocateBlock(blockBytes(slots)));
  Entry* next = entries;
  for (const Entry& entry : this->entries()) {
    if (entry.key.isBound()) std::memcpy(static_cast<void*>(next++), static_cast<const void*>(&entry), sizeof entry);
  }
  if (entries_) freeBlock(entries_, blockBytes(std::size_t{mask_} + 1));
  entries_ = entries;
  index_ = reinterpret_cast<Slot*>(entries + slots / 2);
  std::fill_n(index_, slots, kEmpty);
  mask_ = slots - 1;
  leadingHoles_ = 0;
  for (count_ = 0; count_ < size_; ++count_) link(count_);
}

}  // namespace taper::rt
