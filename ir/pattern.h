// A pattern is a layout in which some numbers are not known until the program runs.
//
// A size of kVaries is any size above 1, so a pattern still says what broadcasts. A negative stride is not known
// either, but its place in memory order is: such dimensions lie outside all the others, and the lower the number, the
// further outside. The stride of a dimension whose size is below 2 means nothing, and is kVaries in any pattern that is
// not fixed.
#pragma once

#include "runtime/tensor/layout.h"

namespace taper::ir {

inline constexpr std::int64_t kVaries = -1;

bool isFixed(const rt::Layout& pattern);
bool matches(const rt::Layout& pattern, const rt::Layout& actual);

// The pattern for layouts that are ordered like `example`. `sizes` and `strides` have kVaries where they may differ.
rt::Layout generalise(const rt::Layout& example, const rt::Dims& sizes, const rt::Dims& strides);

// The same for dense layouts, whose strides follow from their sizes.
rt::Layout generaliseDense(const rt::Layout& example, const rt::Dims& sizes);
rt::Layout contiguousPattern(rt::DType dtype, const rt::Dims& sizes);

// A layout that matches the pattern, with `size` for each size that varies.
rt::Layout instantiate(const rt::Layout& pattern, std::int64_t size);

// The dimensions whose strides vary, from the innermost outwards.
rt::Dims varyingStrides(const rt::Layout& pattern);

}  // namespace taper::ir
