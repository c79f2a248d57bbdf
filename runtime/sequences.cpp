#include "runtime/sequences.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "runtime/error.h"
#include "runtime/objects.h"

namespace taper::rt {
namespace {

constexpr std::int64_t kFewestBytes = 64;
constexpr std::int64_t kMostItems = std::int64_t{1} << 56U;

std::int64_t widthOf(Tag kind) {
  return kind == List::kTagged ? sizeof(Value) : kind == Tag::Bool ? 1 : sizeof(double);
}

}  // namespace

void Tuple::releaseType() const { release(type); }

Ref<Tuple> Tuple::make(std::span<const Value> items, Class* type) {
  Ref<Tuple> tuple = allocate(items.size());
  if (type) retain(tuple->type = type);
  std::uninitialized_copy(items.begin(), items.end(), tuple->items().data());
  return tuple;
}

Ref<Tuple> Tuple::ofInts(std::span<const std::int64_t> items) {
  Ref<Tuple> tuple = allocate(items.size());
  for (std::size_t index = 0; index < items.size(); ++index)
    new (&tuple->items()[index]) Value(Value::ofInt(items[index]));
  return tuple;
}

Ref<List> List::make(std::span<const Value> items) {
  auto list = Ref<List>::adopt(new List);
  if (!items.empty()) list->assign(items);
  return list;
}

List::~List() {
  std::ranges::destroy(taggedItems());
  if (data_) freeBlock(data_, capacity_ * width());
}

std::int64_t List::width() const { return widthOf(kind_); }

std::vector<Value> List::items() const {
  std::vector<Value> items;
  items.reserve(size_);
  for (std::int64_t index = 0; index < size_; ++index) items.push_back(at(index));
  return items;
}

// A Value can be moved by copying its bytes.
void List::reserve(std::int64_t capacity) {
  if (capacity > kMostItems) throw std::bad_alloc();
  auto* const block = static_cast<std::byte*>(allocateBlock(capacity * width()));
  if (data_) std::memcpy(block, data_, size_ * width()), freeBlock(data_, capacity_ * width());
  data_ = block;
  capacity_ = capacity;
}

// Only a list that is empty can become bare.
void List::changeKind(Tag kind) {
  auto* const values = size_ == 0 ? nullptr : static_cast<Value*>(allocateBlock(size_ * sizeof(Value)));
  for (std::int64_t index = 0; index < size_; ++index) new (values + index) Value(at(index));
  if (data_) freeBlock(data_, capacity_ * width());
  data_ = reinterpret_cast<std::byte*>(values);
  capacity_ = size_;
  kind_ = kind;
}

void List::makeRoom(Tag tag, std::int64_t more) {
  if (size_ == 0 ? kind_ != kindFor(tag) : !holds(tag)) changeKind(size_ == 0 ? kindFor(tag) : kTagged);
  if (more > capacity_ - size_) reserve(std::max({size_ + more, 2 * size_, kFewestBytes / width()}));
}

void List::insert(std::int64_t index, const Value& item) {
  makeRoom(item.tag());
  std::memmove(data_ + (index + 1) * width(), data_ + index * width(), (size_++ - index) * width());
  put(index, item);
}

void List::erase(std::int64_t begin, std::int64_t end) {
  if (kind_ == kTagged) std::destroy(data<Value>() + begin, data<Value>() + end);
  if (end < size_) std::memmove(data_ + begin * width(), data_ + end * width(), (size_ - end) * width());
  size_ -= end - begin;
}

void List::assign(std::span<const Value> items) {
  erase(0, size_);
  if (!items.empty()) makeRoom(items.front().tag(), std::ssize(items));
  for (const Value& item : items) append(item);
}

void List::extend(const List& from, std::int64_t start, std::int64_t count, std::int64_t step) {
  if (count == 0) return;
  makeRoom(from.kind_ == kTagged ? from.data<Value>()[start].tag() : from.kind_, count);
  if (kind_ != kTagged && kind_ == from.kind_ && step == 1) {
    std::memcpy(data_ + size_ * width(), from.data_ + start * width(), count * width());
    size_ += count;
    return;
  }
  if (kind_ == from.kind_ && width() == sizeof(double)) {
    std::uint64_t* const to = data<std::uint64_t>() + std::exchange(size_, size_ + count);
    for (std::int64_t index = 0; index < count; ++index) to[index] = from.data<std::uint64_t>()[start + index * step];
    return;
  }
  for (std::int64_t index = 0; index < count; ++index) append(from.at(start + index * step));
}

void List::repeat(std::int64_t times) {
  if (times <= 0 || size_ == 0) return erase(0, size_);
  if (times > kMostItems / size_) throw std::bad_alloc();
  const std::int64_t total = size_ * times;
  if (total > capacity_) reserve(total);
  if (size_ == 1 && width() == sizeof(double)) {
    std::fill_n(data<std::uint64_t>(), size_ = total, std::uint64_t{*data<std::uint64_t>()});
    return;
  }
  while (size_ < total) extend(*this, 0, std::min(size_, total - size_));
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

Slice Slice::resolveAny(const Value& givenStart, const Value& givenStop, const Value& givenStep, std::int64_t length) {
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
