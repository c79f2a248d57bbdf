// An insertion-ordered hash table: a dense array of entries and an open-addressed index into it.
// A set is the same table with the tag Set and no values. Erasing leaves a hole, which the next growth closes.
// The last entry is never a hole.
#pragma once

#include <span>
#include <vector>

#include "runtime/collector.h"

namespace taper::rt {

class Dict : public Container {
 public:
  struct Entry {
    Value key;  // Unbound in a hole.
    Value value;
    std::size_t hash;
  };

  static Ref<Dict> make(Tag kind = Tag::Dict) { return Ref<Dict>::adopt(new Dict(kind)); }

  std::int64_t size() const { return size_; }
  std::span<const Entry> entries() const { return entries_; }

  // The position of the newest entry, or -1.
  std::int64_t last() const { return std::ssize(entries_) - 1; }

  // The position of the first entry at or after `position`, or -1.
  std::int64_t seek(std::int64_t position) const;

  // Unbound if the key is absent.
  Value find(const Value& key) const;
  Value erase(const Value& key);
  void set(const Value& key, Value value);
  void clear();

 private:
  static constexpr std::uint32_t kEmpty = UINT32_MAX;

  explicit Dict(Tag kind) : Container(kind) {}

  std::uint32_t locate(const Value& key, std::size_t hash) const;
  std::size_t firstSlot(std::size_t hash) const;
  void link(std::uint32_t entry);
  void rebuild();

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> index_;
  std::int64_t size_ = 0;
  std::size_t leadingHoles_ = 0;  // Kept, so that a table used as a queue finds its oldest entry at once.
  std::size_t links_ = 0;         // The slots of the index that are in use. Some may lead to a hole, or past the end.
};

}  // namespace taper::rt
