#include "runtime/tensor/layout.h"

#include <fmt/format.h>

#include <numeric>

#include "runtime/error.h"

namespace taper::rt {
namespace {

constexpr std::int64_t kMostElements = std::int64_t{1} << 56;
constexpr std::int64_t kHighestRank = 128;

Dims naturalOrder(std::int64_t rank) {
  Dims order = Dims::filled(rank, 0);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

std::int64_t checkedCount(const Dims& sizes) {
  if (sizes.size() > kHighestRank) raise(ErrorKind::RuntimeError, "a tensor has at most {} dimensions", kHighestRank);
  std::int64_t room = 1;
  bool empty = false;
  for (const std::int64_t size : sizes) {
    if (size < 0) raise(ErrorKind::RuntimeError, "a tensor cannot have a negative dimension: {}", toString(sizes));
    empty |= size == 0;
    if (__builtin_mul_overflow(room, std::max<std::int64_t>(size, 1), &room) || room > kMostElements) {
      raise(ErrorKind::RuntimeError, "a tensor of sizes {} is too large", toString(sizes));
    }
  }
  return empty ? 0 : room;
}

Layout Layout::contiguous(DType dtype, const Dims& sizes) { return dense(dtype, sizes, naturalOrder(sizes.size())); }

Layout Layout::dense(DType dtype, const Dims& sizes, const Dims& order) {
  checkedCount(sizes);
  Layout layout{dtype, sizes, sizes};
  std::int64_t stride = 1;
  for (std::int64_t place = order.size(); place-- > 0;) {
    layout.strides[order[place]] = stride;
    stride *= std::max<std::int64_t>(sizes[order[place]], 1);
  }
  return layout;
}

std::int64_t Layout::count() const {
  return std::reduce(sizes.begin(), sizes.end(), std::int64_t{1}, std::multiplies());
}

bool Layout::isContiguous() const {
  std::int64_t expected = 1;
  for (std::int64_t dimension = rank(); dimension-- > 0; expected *= sizes[dimension]) {
    if (sizes[dimension] != 1 && strides[dimension] != expected) return count() == 0;
  }
  return true;
}

bool Layout::isDense() const {
  Dims order;
  for (std::int64_t dimension = 0; dimension < rank(); ++dimension) {
    if (sizes[dimension] > 1) order.append(dimension);
  }
  std::sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) { return strides[a] < strides[b]; });
  std::int64_t expected = 1;
  for (const std::int64_t dimension : order) {
    if (strides[dimension] != expected) return false;
    expected *= sizes[dimension];
  }
  return true;
}

bool Layout::liesLike(const Layout& other) const {
  if (!(sizes == other.sizes)) return false;
  for (std::int64_t dimension = 0; dimension < rank(); ++dimension) {
    if (sizes[dimension] != 1 && strides[dimension] != other.strides[dimension]) return false;
  }
  return true;
}

bool Layout::overlapsItself() const {
  for (std::int64_t dimension = 0; dimension < rank(); ++dimension) {
    if (strides[dimension] == 0 && sizes[dimension] > 1) return count() != 0;
  }
  return false;
}

Dims broadcast(const Dims& left, const Dims& right) {
  Dims result = left.size() >= right.size() ? left : right;
  for (std::int64_t back = 1; back <= std::min(left.size(), right.size()); ++back) {
    const std::int64_t a = left[left.size() - back];
    const std::int64_t b = right[right.size() - back];
    if (a != b && a != 1 && b != 1) {
      raise(ErrorKind::RuntimeError,
            "The size of tensor a ({}) must match the size of tensor b ({}) at non-singleton dimension {}", a, b,
            result.size() - back);
    }
    result[result.size() - back] = a == 1 ? b : a;
  }
  return result;
}

Dims broadcastStrides(const Layout& layout, const Dims& sizes) {
  const std::int64_t added = sizes.size() - layout.rank();
  Dims strides = Dims::filled(sizes.size(), 0);
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension) {
    if (added >= 0 && layout.sizes[dimension] == sizes[added + dimension]) {
      strides[added + dimension] = layout.strides[dimension];
    } else if (added < 0 || layout.sizes[dimension] != 1) {
      raise(ErrorKind::RuntimeError, "a tensor of sizes {} cannot be expanded to {}", toString(layout.sizes),
            toString(sizes));
    }
  }
  return strides;
}

Dims memoryOrder(const Dims& sizes, std::span<const Dims> strides) {
  // Positive if `a` lies outside `b`, negative if inside, and zero if no operand says.
  const auto compare = [&](std::int64_t a, std::int64_t b) {
    for (const Dims& operand : strides) {
      if (operand[a] == 0 || operand[b] == 0) continue;
      if (operand[a] != operand[b]) return operand[a] > operand[b] ? 1 : -1;
      if (sizes[a] > sizes[b]) return 1;
    }
    return 0;
  };
  Dims order = naturalOrder(sizes.size());
  for (std::int64_t next = order.size() - 2; next >= 0; --next) {
    std::int64_t moving = next;
    for (std::int64_t inner = next + 1; inner < order.size(); ++inner) {
      const int verdict = compare(order[inner], order[moving]);
      if (verdict < 0) break;
      if (verdict > 0) std::swap(order[inner], order[std::exchange(moving, inner)]);
    }
  }
  return order;
}

std::int64_t wrapDimension(std::int64_t dimension, std::int64_t rank) {
  rank = std::max<std::int64_t>(rank, 1);
  if (dimension < -rank || dimension >= rank) {
    raise(ErrorKind::IndexError, "Dimension out of range (expected to be in range of [{}, {}], but got {})", -rank,
          rank - 1, dimension);
  }
  return dimension < 0 ? dimension + rank : dimension;
}

std::string toString(const Dims& dims) { return fmt::format("[{}]", fmt::join(dims, ", ")); }

}  // namespace taper::rt
