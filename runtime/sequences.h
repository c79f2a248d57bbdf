// Tuples and lists, and Python's rules for indices and slices.
#pragma once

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
  static Ref<Tuple> ofInts(std::span<const std::int64_t> items);
  ~Tuple();

  std::span<Value> items() { return {reinterpret_cast<Value*>(this + 1), size}; }

  std::size_t size;
  Class* type = nullptr;  // Of an instance of a subclass, such as a named tuple.

 private:
  explicit Tuple(std::size_t count);
};

// While all its items are scalars of one tag, a list keeps them as bare words, so `list[int]` and `list[float]` are
// plain arrays. The first item of another kind widens the storage to tagged values.
class List : public Container {
 public:
  static constexpr Tag kTag = Tag::List;

  static Ref<List> make(std::span<const Value> items = {});

  std::int64_t size() const { return isPlain() ? std::ssize(words_) : std::ssize(values_); }
  Value at(std::int64_t index) const { return isPlain() ? Value::ofScalar(wordTag_, words_[index]) : values_[index]; }
  std::vector<Value> items() const;
  std::span<Value> taggedItems() { return values_; }  // None while the storage is plain.

  void set(std::int64_t index, const Value& item);
  void append(const Value& item) { insert(size(), item); }
  void insert(std::int64_t index, const Value& item);
  void erase(std::int64_t begin, std::int64_t end);
  void assign(std::span<const Value> items);
  void repeat(std::int64_t times);

 private:
  List() : Container(kTag) {}

  bool isPlain() const { return wordTag_ != Tag::Unbound; }
  void admit(const Value& item);

  Tag wordTag_ = Tag::Unbound;
  std::vector<std::uint64_t> words_;
  std::vector<Value> values_;
};

// The items of a tuple or list.
std::vector<Value> itemsOf(const Value& sequence);

// Counts a negative index from the end. Raises IndexError: "`what` index out of range".
std::int64_t checkIndex(std::int64_t index, std::int64_t length, std::string_view what);

// The indices `start + i * step` for `i` below `count`.
struct Slice {
  // Each bound is None or an int.
  static Slice resolve(const Value& start, const Value& stop, const Value& step, std::int64_t length);

  std::int64_t start = 0;
  std::int64_t step = 1;
  std::int64_t count = 0;
  std::int64_t stop = 0;
};

}  // namespace taper::rt
