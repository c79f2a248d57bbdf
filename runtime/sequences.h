// Tuples and lists, and Python's rules for indices and slices.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/collector.h"

namespace taper::rt {

struct Class;

// Its items follow it in memory.
struct Tuple : Object {
  static constexpr Tag kTag = Tag::Tuple;

  static Ref<Tuple> make(std::span<const Value> items, Class* type = nullptr);
  static Ref<Tuple> of(std::initializer_list<Value> items) { return make(items); }
  static Ref<Tuple> allocate(std::size_t count) {  // The caller has to construct the items.
    return Ref<Tuple>::adopt(new (allocateBlock(sizeof(Tuple) + count * sizeof(Value))) Tuple(count));
  }
  static Ref<Tuple> ofInts(std::span<const std::int64_t> items);
  ~Tuple() {
    if (type) releaseType();
  }

  std::span<Value> items() { return {reinterpret_cast<Value*>(this + 1), size}; }

  std::size_t size;
  Class* type = nullptr;  // Of an instance of a subclass, such as a named tuple.

 private:
  explicit Tuple(std::size_t count) : Object(kTag), size(count) {}

  void releaseType() const;
};

// While all its items are scalars of one tag, a list keeps them bare: `list[int]` and `list[float]` are arrays of
// words, and `list[bool]` one of bytes. The first item of another kind widens the storage to tagged values.
class List : public Container, public InBlocks {
 public:
  static constexpr Tag kTag = Tag::List;
  static constexpr Tag kTagged = Tag::Unbound;

  static Ref<List> make(std::span<const Value> items = {});
  ~List();

  std::int64_t size() const { return size_; }
  std::vector<Value> items() const;
  std::span<Value> taggedItems() { return {data<Value>(), static_cast<std::size_t>(kind_ == kTagged ? size_ : 0)}; }

  Value at(std::int64_t index) const {
    if (kind_ == kTagged) return data<Value>()[index];
    return Value::ofScalar(kind_, kind_ == Tag::Bool ? data<std::uint8_t>()[index] : data<std::uint64_t>()[index]);
  }

  void set(std::int64_t index, const Value& item) {
    if (!holds(item.tag())) [[unlikely]]
      changeKind(kTagged);
    if (kind_ != kTagged) return putBare(index, item.bits());
    noteStore(item);
    data<Value>()[index] = item;
  }

  void append(const Value& item) {
    if (size_ == capacity_ || kind_ != kindFor(item.tag())) [[unlikely]]
      makeRoom(item.tag());
    put(size_++, item);
  }

  void insert(std::int64_t index, const Value& item);
  void erase(std::int64_t begin, std::int64_t end);
  void assign(std::span<const Value> items);
  void repeat(std::int64_t times);

  // Appends `count` items of a list, which may be this one.
  void extend(const List& from, std::int64_t start, std::int64_t count, std::int64_t step = 1);

  // For so many more items with this tag.
  void makeRoom(Tag tag, std::int64_t more = 1);

  // The tag of the bare items, or kTagged.
  Tag kind() const { return kind_; }
  static constexpr Tag kindFor(Tag tag) { return tag < Tag::Str ? tag : kTagged; }

 private:
  friend Offsets;

  List() : Container(kTag) {}

  template <typename Item>
  Item* data() const {
    return reinterpret_cast<Item*>(data_);
  }

  bool holds(Tag tag) const { return kind_ == kTagged || kind_ == tag; }
  std::int64_t width() const;
  void changeKind(Tag kind);
  void reserve(std::int64_t capacity);

  void putBare(std::int64_t index, std::uint64_t bits) {
    kind_ == Tag::Bool ? void(data<std::uint8_t>()[index] = bits) : void(data<std::uint64_t>()[index] = bits);
  }

  // Into a place that holds nothing.
  void put(std::int64_t index, const Value& item) {
    if (kind_ != kTagged) return putBare(index, item.bits());
    new (data<Value>() + index) Value(item);
    noteStore(item);
  }

  Tag kind_ = kTagged;
  std::byte* data_ = nullptr;
  std::int64_t size_ = 0;
  std::int64_t capacity_ = 0;
};

// The items of a tuple or list.
std::vector<Value> itemsOf(const Value& sequence);

// Counts a negative index from the end. Raises IndexError: "`what` index out of range".
std::int64_t checkIndex(std::int64_t index, std::int64_t length, std::string_view what);

// The indices `start + i * step` for `i` below `count`.
struct Slice {
  // Each bound is None or an int.
  static Slice resolve(const Value& start, const Value& stop, const Value& step, std::int64_t length) {
    const auto isPlain = [](const Value& bound) { return bound.is(Tag::Int) || bound.is(Tag::None); };
    if (!step.is(Tag::None) || !isPlain(start) || !isPlain(stop)) return resolveAny(start, stop, step, length);
    const auto place = [&](std::int64_t bound) {
      return std::clamp<std::int64_t>(bound < 0 ? bound + length : bound, 0, length);
    };
    const std::int64_t first = start.is(Tag::None) ? 0 : place(start.asInt());
    const std::int64_t last = stop.is(Tag::None) ? length : place(stop.asInt());
    return {first, 1, std::max<std::int64_t>(last - first, 0), last};
  }

  static Slice resolveAny(const Value& start, const Value& stop, const Value& step, std::int64_t length);

  std::int64_t start = 0;
  std::int64_t step = 1;
  std::int64_t count = 0;
  std::int64_t stop = 0;
};

}  // namespace taper::rt
