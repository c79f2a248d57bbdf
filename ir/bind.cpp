#include "ir/bind.h"

#include "runtime/objects.h"
#include "runtime/sequences.h"

namespace taper::ir {

rt::Dims dimsOf(const rt::Value& sequence) {
  rt::Dims dims;
  for (const rt::Value& given : rt::itemsOf(sequence)) {
    const rt::Value item = given.is(rt::Tag::Tensor) ? rt::item(given.as<rt::Tensor>()) : rt::underlying(given);
    if (!item.isIntegral())
      rt::raise(rt::ErrorKind::TypeError, "expected a sequence of ints, but found a {}", rt::typeName(item));
    dims.append(item.asInt());
  }
  return dims;
}

rt::Layout layoutLike(rt::DType dtype, const rt::Dims& sizes, const rt::Value& like) {
  if (like.is(rt::Tag::None)) return rt::Layout::contiguous(dtype, sizes);
  const rt::Dims strides = dimsOf(like);
  if (strides.size() != sizes.size()) rt::raise(rt::ErrorKind::RuntimeError, "there must be one stride for each size");
  return rt::Layout::dense(dtype, sizes, rt::memoryOrder(sizes, {&strides, 1}));
}

}  // namespace taper::ir
