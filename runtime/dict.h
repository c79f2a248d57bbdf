// An insertion-ordered hash table: a dense array of entries and an open-addressed index into it, in one block.
// A set is the same table with the tag Set and no values. Erasing leaves a hole, which the next growth closes.
// The last entry is never a hole.
#pragma once

#include <span>

#include "runtime/collector.h"

namespace taper::rt {

class Str;

class Dict : public Container, public InBlocks {
 public:
  struct Entry {
    Value key;  // Unbound in a hole.
    Value value;
    std::size_t hash;
  };

  static Ref<Dict> make(Tag kind = Tag::Dict) { return Ref<Dict>::adopt(new Dict(kind)); }
  ~Dict() { clear(); }

  std::int64_t size() const { return size_; }
  std::span<const Entry> entries() const { return {entries_, static_cast<std::size_t>(count_)}; }

  // The position of the newest entry, or -1.
  std::int64_t last() const { return count_ - 1; }

  // The position of the first entry at or after `position`, or -1.
  std::int64_t seek(std::int64_t position) const;

  // Unbound if the key is absent.
  Value find(const Value& key) const;
  Value erase(const Value& key);
  void set(const Value& key, Value value);
  void clear();

  // These run no script and raise nothing. They give null for a key that is absent, and `undecided()` unless the keys
  // that they meet are numbers, strings, None, objects that are equal only to themselves, or tuples of those.
  Entry* probe(const Value& key) const noexcept;
  Entry* probeInt(std::int64_t key) const noexcept;
  Entry* probeStr(const Str& key) const noexcept;
  static Entry* undecided() { return std::bit_cast<Entry*>(std::uintptr_t{1}); }

  // For a key that is known to be absent.
  void add(const Value& key, Value value);

 private:
  friend Offsets;

  // A slot of the index has an entry's position in its low bits, and part of its hash in the rest.
  using Slot = std::uint32_t;
  static constexpr Slot kEmpty = UINT32_MAX;

  explicit Dict(Tag kind) : Container(kind) {}

  template <typename Matches>
  Entry* search(std::size_t hash, Matches matches) const;
  Entry* locate(const Value& key, std::size_t hash) const;
  void add(const Value& key, Value value, std::size_t hash);
  void link(std::int64_t entry);
  void unlinkLast();
  void rebuild();

  std::uint32_t mask_ = 0;  // One less than the slots of the index, which has twice as many as there may be entries.
  Entry* entries_ = nullptr;
  Slot* index_ = nullptr;
  std::int64_t count_ = 0;  // With the holes.
  std::int64_t size_ = 0;
  std::int64_t leadingHoles_ = 0;  // Kept, so that a table used as a queue finds its oldest entry at once.
};

}  // namespace taper::rt
