#include "runtime/sorting.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/compare.h"
#include "runtime/error.h"
#include "runtime/str.h"

namespace taper::rt {
namespace {

using Order = std::vector<std::size_t>;

// Of a key, or of as much of it as settles most comparisons, in the keys' own order.
struct Ranked {
  std::uint64_t rank;
  std::size_t position;
};

constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
constexpr std::size_t kShortestRun = 8;

// A merge sort, which stays in bounds even if a script's `<` is no ordering. Runs that are in order cost one
// comparison.
template <typename Item, typename Before>
void mergeSort(std::vector<Item>& items, std::size_t firstWidth, Before before) {
  for (std::size_t next = 1; firstWidth > 1 && next < items.size(); ++next) {
    for (std::size_t at = next; at % firstWidth != 0 && before(items[at], items[at - 1]); --at)
      std::swap(items[at], items[at - 1]);
  }
  std::vector<Item> merged(items.size());
  for (std::size_t width = firstWidth; width < items.size(); width *= 2, items.swap(merged)) {
    const auto at = [&](std::size_t index) { return items.data() + std::min(index, items.size()); };
    for (std::size_t start = 0; start < items.size(); start += 2 * width) {
      Item* left = at(start);
      Item* right = at(start + width);
      Item* const middle = right;
      Item* const end = at(start + 2 * width);
      Item* to = &merged[start];
      const bool isInOrder = right == end || (width > 1 && !before(*right, right[-1]));
      while (!isInOrder && left != middle && right != end) {
        const bool takesRight = before(*right, *left);
        *to++ = *(takesRight ? right : left);
        right += takesRight ? 1 : 0, left += takesRight ? 0 : 1;
      }
      std::copy(right, end, std::copy(left, middle, to));
    }
  }
}

std::optional<std::uint64_t> rankOf(const Value& key) {
  if (key.is(Tag::Int)) return key.bits() ^ kSign;
  if (key.is(Tag::Float) && !std::isnan(key.asFloat()))
    return key.asFloat() == 0 ? kSign : key.bits() >= kSign ? ~key.bits() : key.bits() | kSign;
  if (!key.is(Tag::Str)) return std::nullopt;
  std::uint64_t rank = 0;
  const std::string_view text = textOf(key);
  for (std::size_t at = 0; at < sizeof rank; ++at) rank = rank << 8U | (at < text.size() ? text[at] & 0xFFU : 0);
  return rank;
}

bool isTupleWithItems(const Value& key) {
  return key.is(Tag::Tuple) && !key.as<Tuple>().type && key.as<Tuple>().size > 0;
}

// Empty unless the keys, or the first items of the tuples that they are, are all ints, all floats or all strings.
std::vector<Ranked> ranksOf(const std::vector<Value>& keys, bool descending) {
  const bool areTuples = isTupleWithItems(keys.front());
  const auto leading = [&](const Value& key) -> const Value& {
    return areTuples ? key.as<Tuple>().items().front() : key;
  };
  std::vector<Ranked> ranked;
  ranked.reserve(keys.size());
  for (const Value& key : keys) {
    const bool isAlike = isTupleWithItems(key) == areTuples && leading(key).tag() == leading(keys.front()).tag();
    const std::optional<std::uint64_t> rank = isAlike ? rankOf(leading(key)) : std::nullopt;
    if (!rank) return {};
    ranked.push_back({descending ? ~*rank : *rank, ranked.size()});
  }
  return ranked;
}

Order orderOf(const std::vector<Value>& keys, bool descending) {
  const auto before = [&](std::size_t a, std::size_t b) {
    return ordered(keys[descending ? b : a], Ordering::Less, keys[descending ? a : b]);
  };
  Order order(keys.size());
  std::vector<Ranked> ranked = ranksOf(keys, descending);
  if (ranked.empty()) return std::iota(order.begin(), order.end(), 0), mergeSort(order, 1, before), order;
  if (keys.front().isObject()) {
    mergeSort(ranked, kShortestRun,
              [&](Ranked a, Ranked b) { return a.rank != b.rank ? a.rank < b.rank : before(a.position, b.position); });
  } else {
    mergeSort(ranked, kShortestRun, [](Ranked a, Ranked b) { return a.rank < b.rank; });
  }
  std::ranges::transform(ranked, order.begin(), &Ranked::position);
  return order;
}

}  // namespace

void sortBy(List& list, const List& keys, bool descending) {
  if (list.size() != keys.size()) raise(ErrorKind::ValueError, "list modified during sort");
  if (list.size() < 2) return;
  const std::vector<Value> items = list.items();
  const Order order = &keys == &list ? orderOf(items, descending) : orderOf(keys.items(), descending);
  list.erase(0, list.size());
  for (const std::size_t position : order) list.append(items[position]);
}

}  // namespace taper::rt
