#include "runtime/sequences.h"

#include <algorithm>
#include <memory>

#include "runtime/error.h"
#include "runtime/objects.h"

namespace taper::rt {
namespace {

template <typename Item>
void repeatItems(std::vector<Item>& items, std::size_t times) {
  const std::size_t count = items.size();
  if (count != 0 && times > items.max_size() / count) throw std::bad_alloc();
  items.resize(count * times);
  for (std::size_t index = count; index < items.size(); ++index) items[index] = items[index - count];
}

}  // namespace

Tuple::Tuple(std::size_t count) : Object(kTag), size(count) {}

Tuple::~Tuple() {
  if (type) release(type);
}

Ref<Tuple> Tuple::make(std::span<const Value> items, Class* type) {
  auto* tuple = new (::operator new(sizeof(Tuple) + items.size_bytes())) Tuple(items.size());
  if (type) retain(tuple->type = type);
  std::uninitialized_copy(items.begin(), items.end(), tuple->items().data());
  return Ref<Tuple>::adopt(tuple);
}

Ref<Tuple> Tuple::ofInts(std::span<const std::int64_t> items) {
  auto* tuple = new (::operator new(sizeof(Tuple) + items.size() * sizeof(Value))) Tuple(items.size());
  for (std::size_t index = 0; index < items.size(); ++index)
    new (&tuple->items()[index]) Value(Value::ofInt(items[index]));
  return Ref<Tuple>::adopt(tuple);
}

Ref<List> List::make(std::span<const Value> items) {
  auto list = Ref<List>::adopt(new List);
  list->assign(items);
  return list;
}

std::vector<Value> List::items() const {
  if (!isPlain()) return values_;
  std::vector<Value> items;
  items.reserve(words_.size());
  for (const std::uint64_t word : words_) items.push_back(Value::ofScalar(wordTag_, word));
  return items;
}

void List::admit(const Value& item) {
  noteStore(item);
  if (size() == 0) {
    wordTag_ = item.isObject() ? Tag::Unbound : item.tag();
  } else if (isPlain() && item.tag() != wordTag_) {
    values_ = items();
    words_ = {};
    wordTag_ = Tag::Unbound;
  }
}

void List::set(std::int64_t index, const Value& item) {
  admit(item);
  if (isPlain()) {
    words_[index] = item.bits();
  } else {
    values_[index] = item;
  }
}

void List::insert(std::int64_t index, const Value& item) {
  admit(item);
  if (isPlain()) {
    words_.insert(words_.begin() + index, item.bits());
  } else {
    values_.insert(values_.begin() + index, item);
  }
}

void List::erase(std::int64_t begin, std::int64_t end) {
  if (isPlain()) {
    words_.erase(words_.begin() + begin, words_.begin() + end);
  } else {
    values_.erase(values_.begin() + begin, values_.begin() + end);
  }
}

void List::assign(std::span<const Value> items) {
  erase(0, size());
  if (items.empty()) return;
  admit(items.front());
  isPlain() ? words_.reserve(items.size()) : values_.reserve(items.size());
  for (const Value& item : items) append(item);
}

void List::repeat(std::int64_t times) {
  const std::size_t count = std::max<std::int64_t>(times, 0);
  isPlain() ? repeatItems(words_, count) : repeatItems(values_, count);
}

std::vector<Value> itemsOf(const Value& sequence) {
  if (sequence.is(Tag::List)) return sequence.as<List>().items();
  if (!sequence.is(Tag::Tuple)) raise(ErrorKind::TypeError, "expected a tuple or list, not '{}'", typeName(sequence));
  const std::span<Value> items = sequence.as<Tuple>().items();
  return {items.begin(), items.end()};
}

std::int64_t checkIndex(std::int64_t index, std::int64_t length, std::string_view what) {
  if (index < -length || index >= length) raise(ErrorKind::IndexError, "{} index out of range", what);
  return index < 0 ? index + length : index;
}

Slice Slice::resolve(const Value& givenStart, const Value& givenStop, const Value& givenStep, std::int64_t length) {
  const Value& start = underlying(givenStart);
  const Value& stop = underlying(givenStop);
  const Value& step = underlying(givenStep);
  for (const Value* bound : {&start, &stop, &step}) {
    if (!bound->is(Tag::None) && !bound->isIntegral())
      raise(ErrorKind::TypeError, "slice indices must be integers or None");
  }
  const std::int64_t stride = step.is(Tag::None) ? 1 : std::max(step.asInt(), -INT64_MAX);
  if (stride == 0) raise(ErrorKind::ValueError, "slice step cannot be zero");
  const std::int64_t lowest = stride > 0 ? 0 : -1;
  const std::int64_t highest = length + lowest;
  const auto place = [&](const Value& bound, std::int64_t absent) {
    if (bound.is(Tag::None)) return absent;
    return std::clamp(bound.asInt() < 0 ? bound.asInt() + length : bound.asInt(), lowest, highest);
  };
  const std::int64_t first = place(start, stride > 0 ? lowest : highest);
  const std::int64_t last = place(stop, stride > 0 ? highest : lowest);
  const std::int64_t distance = stride > 0 ? last - first : first - last;
  return {first, stride, distance > 0 ? (distance - 1) / std::abs(stride) + 1 : 0, last};
}

}  // namespace taper::rt
