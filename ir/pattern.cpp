#include "ir/pattern.h"

namespace taper::ir {
namespace {

using Int = std::int64_t;
using rt::Dims;
using rt::Layout;

bool isLong(Int size) { return size == kVaries || size > 1; }

// The dimensions that have more than one element, from the innermost outwards.
Dims longDimensions(const Layout& layout) {
  Dims order;
  for (Int dimension = layout.rank(); dimension-- > 0;) {
    if (isLong(layout.sizes[dimension])) order.append(dimension);
  }
  const auto placeOf = [&](Int dimension) {
    return std::pair(layout.strides[dimension] < 0, std::abs(layout.strides[dimension]));
  };
  std::ranges::stable_sort(order, {}, placeOf);
  return order;
}

}  // namespace

bool isFixed(const Layout& pattern) {
  const auto isKnown = [](Int number) { return number >= 0; };
  return std::ranges::all_of(pattern.sizes, isKnown) && std::ranges::all_of(pattern.strides, isKnown);
}

bool matches(const Layout& pattern, const Layout& actual) {
  if (pattern.dtype != actual.dtype || pattern.tracking != actual.tracking || pattern.device != actual.device ||
      pattern.rank() != actual.rank())
    return false;
  for (Int dimension = 0; dimension < pattern.rank(); ++dimension) {
    const Int size = pattern.sizes[dimension];
    const Int stride = pattern.strides[dimension];
    if (size == kVaries ? actual.sizes[dimension] < 2 : actual.sizes[dimension] != size) return false;
    if (stride >= 0 && actual.strides[dimension] != stride) return false;
    if (stride >= 0 || !isLong(size)) continue;
    if (actual.strides[dimension] == 0) return false;
    for (Int inner = 0; inner < pattern.rank(); ++inner) {
      if (pattern.strides[inner] > stride && isLong(pattern.sizes[inner]) &&
          actual.strides[inner] > actual.strides[dimension])
        return false;
    }
  }
  return true;
}

Layout generalise(const Layout& example, const Dims& sizes, const Dims& strides) {
  Layout pattern{example.dtype, sizes, strides, example.tracking, example.device};
  if (isFixed(pattern)) return pattern;
  std::ranges::fill(pattern.strides, kVaries);
  Int place = kVaries;
  for (const Int dimension : longDimensions(example)) {
    const bool varies = example.strides[dimension] != 0 && (place != kVaries || strides[dimension] < 0);
    pattern.strides[dimension] = varies ? --place : example.strides[dimension];
  }
  return pattern;
}

Layout generaliseDense(const Layout& example, const Dims& sizes) {
  Dims strides = example.strides;
  bool varies = false;
  for (const Int dimension : longDimensions(example)) {
    if (varies) strides[dimension] = kVaries;
    varies = varies || sizes[dimension] == kVaries;
  }
  return generalise(example, sizes, strides);
}

Layout contiguousPattern(rt::DType dtype, const Dims& sizes) {
  Dims example = sizes;
  std::ranges::replace(example, kVaries, 2);
  return generaliseDense(Layout::contiguous(dtype, example), sizes);
}

Layout instantiate(const Layout& pattern, Int size) {
  Layout layout = pattern;
  std::ranges::replace(layout.sizes, kVaries, size);
  Int reach = 1;
  for (const Int dimension : longDimensions(pattern)) {
    if (layout.strides[dimension] < 0) layout.strides[dimension] = reach;
    reach = std::max(reach, layout.strides[dimension] * layout.sizes[dimension]);
  }
  // The others get what they would have if they were contiguous with the next.
  for (Int dimension = layout.rank(), next = 1; dimension-- > 0;
       next = layout.strides[dimension] * std::max<Int>(layout.sizes[dimension], 1)) {
    if (layout.strides[dimension] < 0) layout.strides[dimension] = dimension == 0 ? reach : next;
  }
  return layout;
}

Dims varyingStrides(const Layout& pattern) {
  Dims varying;
  for (const Int dimension : longDimensions(pattern)) {
    if (pattern.strides[dimension] < 0) varying.append(dimension);
  }
  return varying;
}

}  // namespace taper::ir
