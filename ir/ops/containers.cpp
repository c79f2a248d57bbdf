#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/compare.h"
#include "runtime/dict.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/sorting.h"

namespace taper::ir {
namespace {

using rt::Dict;
using rt::ErrorKind;
using rt::List;
using rt::Tuple;
using rt::Value;

constexpr Effects kLooksUp = kRaises | kReads | kCallsScript;

template <typename At>
std::vector<Value> pick(const rt::Slice& range, At at) {
  std::vector<Value> items;
  items.reserve(range.count);
  for (Int index = 0; index < range.count; ++index) items.push_back(at(range.start + index * range.step));
  return items;
}

void replaceSlice(List& list, const rt::Slice& range, List& given) {
  const rt::Ref<List> items = &given == &list ? List::make(given.items()) : rt::Ref(given);
  if (items->size() == range.count) {
    for (Int index = 0; index < range.count; ++index) list.set(range.start + index * range.step, items->at(index));
    return;
  }
  if (range.step != 1) {
    rt::raise(ErrorKind::ValueError, "attempt to assign sequence of size {} to extended slice of size {}",
              items->size(), range.count);
  }
  const Int end = range.start + range.count;
  if (items->size() == 0) return list.erase(range.start, end);
  const rt::Ref<List> tail = List::make();
  tail->extend(list, end, list.size() - end);
  list.erase(range.start, list.size());
  list.extend(*items, 0, items->size());
  list.extend(*tail, 0, tail->size());
}

Value orKeyError(Value found, const Value& key) {
  if (!found.isBound()) throw rt::Error{ErrorKind::KeyError, key, {}};
  return found;
}

const Dict::Entry& entryAt(const Dict& table, Int cursor) {
  if (cursor < 0 || cursor >= std::ssize(table.entries()) || !table.entries()[cursor].key.isBound()) {
    rt::raise(ErrorKind::RuntimeError, "dictionary changed size during iteration");
  }
  return table.entries()[cursor];
}

void addTupleOps(Registry& ops) {
  define(ops, "tuple.new(*items: T) -> tuple[T, ...]", kPure, [](Rest items) { return Tuple::make(items); });
  define(ops, "tuple.length(items: tuple[T, ...]) -> int", kPure, [](Tuple& items) { return items.size; });
  define(ops, "tuple.get(items: tuple[T, ...], index: int) -> T", kRaises, [](Tuple& tuple, Int index) {
    return tuple.items()[rt::checkIndex(index, std::ssize(tuple.items()), "tuple")];
  });
  define(ops, "tuple.from_list(items: list[T]) -> tuple[T, ...]", kReads,
         [](List& list) { return Tuple::make(list.items()); });
  define(ops, "tuple.slice(items: tuple[T, ...], start: object, stop: object, step: object) -> tuple[T, ...]", kRaises,
         [](Tuple& tuple, const Value& start, const Value& stop, const Value& step) {
           const auto range = rt::Slice::resolve(start, stop, step, std::ssize(tuple.items()));
           return Tuple::make(pick(range, [&](Int index) { return tuple.items()[index]; }));
         });
  define(ops, "tuple.concat(a: tuple[T, ...], b: tuple[T, ...]) -> tuple[T, ...]", kPure, [](const Value& a, Tuple& b) {
    std::vector<Value> items = rt::itemsOf(a);
    items.insert(items.end(), b.items().begin(), b.items().end());
    return Tuple::make(items);
  });
  define(ops, "tuple.derive(items: tuple[T, ...], of: type) -> tuple[T, ...]", kAllocates,
         [](Tuple& tuple, rt::Class& type) { return Tuple::make(tuple.items(), &type); });
  define(ops, "tuple.plain(items: tuple[T, ...]) -> tuple[T, ...]", kPure,
         [](Tuple& tuple) { return tuple.type ? Tuple::make(tuple.items()) : rt::Ref<Tuple>(tuple); });
  define(ops, "tuple.resolve_slice(start: object, stop: object, step: object, length: int) -> tuple[int, int, int]",
         kRaises, [](const Value& start, const Value& stop, const Value& step, Int length) {
           const auto range = rt::Slice::resolve(start, stop, step, length);
           return Tuple::ofInts(std::array{range.start, range.stop, range.step});
         });
  define(ops, "tuple.require_length(actual: int, wanted: int, starred: bool) -> None", kRaises,
         [](Int actual, Int wanted, bool starred) {
           if (actual > wanted && !starred)
             rt::raise(ErrorKind::ValueError, "too many values to unpack (expected {})", wanted);
           if (actual < wanted) {
             rt::raise(ErrorKind::ValueError, "not enough values to unpack (expected {}{}, got {})",
                       starred ? "at least " : "", wanted, actual);
           }
         });
}

void addListOps(Registry& ops) {
  define(ops, "list.new(*items: T) -> list[T]", kAllocates, [](Rest items) { return List::make(items); });
  define(ops, "list.length(items: list[T]) -> int", kReads, [](List& list) { return list.size(); });
  define(ops, "list.get(items: list[T], index: int) -> T", kRaises | kReads,
         [](List& list, Int index) { return list.at(rt::checkIndex(index, list.size(), "list")); });
  define(ops, "list.set(items: list[T], index: int, item: T) -> None", kRaises | kWrites,
         [](List& list, Int index, const Value& item) {
           list.set(rt::checkIndex(index, list.size(), "list assignment"), item);
         });
  define(ops, "list.append(items: list[T], item: T) -> None", kWrites,
         [](List& list, const Value& item) { list.append(item); });
  define(ops, "list.insert(items: list[T], index: int, item: T) -> None", kWrites,
         [](List& list, Int index, const Value& item) {
           list.insert(std::clamp<Int>(index < 0 ? index + list.size() : index, 0, list.size()), item);
         });
  define(ops, "list.extend(items: list[T], more: list[T]) -> None", kReads | kWrites,
         [](List& list, List& more) { list.extend(more, 0, more.size()); });
  define(ops, "list.pop(items: list[T], index: int) -> T", kRaises | kReads | kWrites, [](List& list, Int index) {
    if (list.size() == 0) rt::raise(ErrorKind::IndexError, "pop from empty list");
    index = rt::checkIndex(index, list.size(), "pop");
    Value item = list.at(index);
    list.erase(index, index + 1);
    return item;
  });
  define(ops, "list.repeat(items: list[T], times: int) -> None", kRaises | kWrites,
         [](List& list, Int times) { list.repeat(times); });
  define(ops, "list.slice(items: list[T], start: object, stop: object, step: object) -> list[T]",
         kRaises | kReads | kAllocates, [](List& list, const Value& start, const Value& stop, const Value& step) {
           const auto range = rt::Slice::resolve(start, stop, step, list.size());
           rt::Ref<List> part = List::make();
           part->extend(list, range.start, range.count, range.step);
           return part;
         });
  define(ops, "list.set_slice(items: list[T], start: object, stop: object, step: object, new: list[T]) -> None",
         kRaises | kReads | kWrites,
         [](List& list, const Value& start, const Value& stop, const Value& step, List& items) {
           replaceSlice(list, rt::Slice::resolve(start, stop, step, list.size()), items);
         });
  define(ops, "list.sort(items: list[T], keys: list[K], descending: bool) -> None", kLooksUp | kWrites,
         [](List& list, List& keys, bool descending) { rt::sortBy(list, keys, descending); });
}

// The table.* operators serve both dictionaries and sets. A cursor is the position of an entry, or -1 at the end.
void addTableOps(Registry& ops) {
  define(ops, "dict.new() -> dict[K, V]", kAllocates, [] { return Dict::make(); });
  define(ops, "set.new() -> set[T]", kAllocates, [] { return Dict::make(rt::Tag::Set); });
  define(ops, "set.add(table: set[T], key: T) -> None", kLooksUp | kWrites,
         [](Dict& set, const Value& key) { set.set(key, Value::none()); });
  define(ops, "dict.set(table: dict[K, V], key: K, value: V) -> None", kLooksUp | kWrites,
         [](Dict& dict, const Value& key, const Value& value) { dict.set(key, value); });
  define(ops, "dict.merge(table: dict[K, V], more: dict[K, V]) -> None", kLooksUp | kWrites,
         [](Dict& dict, Dict& more) {
           for (Int cursor = more.seek(0); cursor >= 0; cursor = more.seek(cursor + 1)) {
             const Dict::Entry entry = more.entries()[cursor];
             dict.set(entry.key, entry.value);
           }
         });
  // Programs often catch this KeyError, and a C++ exception takes microseconds.
  ops.add({"dict.get(table: dict[K, V], key: object) -> V", kLooksUp,
           [](const OpDef& /*op*/, Rest operands, Value& result) noexcept {
             return rt::guarded([&] { result = operands[0].as<Dict>().find(operands[1]); }) &&
                    (result.isBound() || rt::setPending({ErrorKind::KeyError, operands[1], {}}));
           }});
  define(ops, "dict.value_at(table: dict[K, V], cursor: int) -> V", kRaises | kReads,
         [](Dict& dict, Int cursor) { return entryAt(dict, cursor).value; });
  define(ops, "table.key_at(table: dict[K, V] | set[K], cursor: int) -> K", kRaises | kReads,
         [](Dict& table, Int cursor) { return entryAt(table, cursor).key; });
  define(ops, "table.length(table: dict[K, V] | set[K]) -> int", kReads, [](Dict& table) { return table.size(); });
  define(ops, "table.contains(table: dict[K, V] | set[K], key: object) -> bool", kLooksUp,
         [](Dict& table, const Value& key) { return table.find(key).isBound(); });
  define(ops, "table.remove(table: dict[K, V] | set[K], key: object) -> None", kLooksUp | kWrites,
         [](Dict& table, const Value& key) { orKeyError(table.erase(key), key); });
  define(ops, "table.clear(table: dict[K, V] | set[K]) -> None", kWrites, [](Dict& table) { table.clear(); });
  define(ops, "table.last(table: dict[K, V] | set[K]) -> int", kReads, [](Dict& table) { return table.last(); });
  define(ops, "table.seek(table: dict[K, V] | set[K], cursor: int) -> int", kReads,
         [](Dict& table, Int cursor) { return table.seek(cursor); });
}

}  // namespace

void addContainerOps(Registry& ops) {
  addTupleOps(ops);
  addListOps(ops);
  addTableOps(ops);
}

}  // namespace taper::ir
