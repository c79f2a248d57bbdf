#include "runtime/tensor/views.h"

#include "runtime/arithmetic.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

std::int64_t existingDimension(const Tensor& tensor, std::int64_t dimension) {
  if (tensor.rank() == 0) raise(ErrorKind::IndexError, "a 0-dim tensor cannot be indexed");
  return wrapDimension(dimension, tensor.rank());
}

void inferSize(Dims& sizes, std::int64_t count) {
  const Dims given = sizes;
  auto* unknown = std::ranges::find(sizes, -1);
  if (unknown != sizes.end()) *unknown = 1;
  const std::int64_t known = checkedCount(sizes);
  if (unknown != sizes.end() && known != 0 && count % known == 0) {
    *unknown = count / known;
  } else if (unknown != sizes.end() || known != count) {
    raise(ErrorKind::RuntimeError, "shape '{}' is invalid for input of size {}", toString(given), count);
  }
}

}  // namespace

Ref<Tensor> select(const Tensor& tensor, std::int64_t dimension, std::int64_t index) {
  dimension = existingDimension(tensor, dimension);
  Layout layout = tensor.layout;
  const std::int64_t size = layout.sizes[dimension];
  if (index < -size || index >= size) {
    raise(ErrorKind::IndexError, "index {} is out of bounds for dimension {} with size {}", index, dimension, size);
  }
  const std::int64_t shift = (index < 0 ? index + size : index) * layout.strides[dimension];
  layout.sizes.erase(dimension);
  layout.strides.erase(dimension);
  return tensor.view(layout.sizes, layout.strides, shift);
}

Ref<Tensor> slice(const Tensor& tensor, std::int64_t dimension, const Value& start, const Value& stop,
                  const Value& step) {
  dimension = existingDimension(tensor, dimension);
  Layout layout = tensor.layout;
  const Slice range = Slice::resolve(start, stop, step, layout.sizes[dimension]);
  if (range.step < 0) raise(ErrorKind::ValueError, "step must be greater than zero");
  const std::int64_t shift = range.start * layout.strides[dimension];
  layout.strides[dimension] *= std::min(range.step, layout.sizes[dimension] + 1);
  layout.sizes[dimension] = range.count;
  return tensor.view(layout.sizes, layout.strides, shift);
}

Ref<Tensor> permute(const Tensor& tensor, const Dims& order) {
  Layout layout{tensor.dtype(), {}, {}};
  Dims used = Dims::filled(tensor.rank() + 1, 0);
  for (const std::int64_t given : order) {
    const std::int64_t dimension = wrapDimension(given, tensor.rank());
    if (order.size() != tensor.rank() || std::exchange(used[dimension], 1) != 0) break;
    layout.sizes.append(tensor.layout.sizes[dimension]);
    layout.strides.append(tensor.layout.strides[dimension]);
  }
  if (order.size() != tensor.rank() || layout.rank() != tensor.rank()) {
    raise(ErrorKind::RuntimeError, "{} is not a permutation of {} dimensions", toString(order), tensor.rank());
  }
  return tensor.view(layout.sizes, layout.strides);
}

Ref<Tensor> unsqueeze(const Tensor& tensor, std::int64_t dimension) {
  dimension = wrapDimension(dimension, tensor.rank() + 1);
  Layout layout = tensor.layout;
  layout.strides.insert(dimension, dimension < tensor.rank() ? layout.sizes[dimension] * layout.strides[dimension] : 1);
  layout.sizes.insert(dimension, 1);
  checkedCount(layout.sizes);
  return tensor.view(layout.sizes, layout.strides);
}

Ref<Tensor> expand(const Tensor& tensor, Dims sizes) {
  const std::int64_t added = sizes.size() - tensor.rank();
  for (std::int64_t dimension = 0; added >= 0 && dimension < tensor.rank(); ++dimension) {
    if (sizes[added + dimension] == -1) sizes[added + dimension] = tensor.layout.sizes[dimension];
  }
  checkedCount(sizes);
  Dims strides = broadcastStrides(tensor.layout, sizes);
  for (std::int64_t dimension = added; dimension-- > 0;) {
    if (sizes[dimension] == 1 && tensor.rank() > 0) strides[dimension] = sizes[dimension + 1] * strides[dimension + 1];
  }
  return tensor.view(sizes, strides);
}

Ref<Tensor> unfold(const Tensor& tensor, std::int64_t dimension, std::int64_t size, std::int64_t step) {
  dimension = wrapDimension(dimension, tensor.rank());
  Layout layout = tensor.layout;
  const std::int64_t available = tensor.rank() == 0 ? 1 : layout.sizes[dimension];
  if (size < 0 || size > available || step <= 0) {
    raise(ErrorKind::RuntimeError, "cannot unfold windows of size {} and step {} from {} elements", size, step,
          available);
  }
  layout.sizes.append(size);
  layout.strides.append(tensor.rank() == 0 ? 1 : layout.strides[dimension]);
  if (tensor.rank() > 0) {
    layout.sizes[dimension] = (available - size) / step + 1;
    layout.strides[dimension] *= std::min(step, available + 1);
  }
  checkedCount(layout.sizes);
  return tensor.view(layout.sizes, layout.strides);
}

std::int64_t lastOffset(const Layout& layout) {
  std::int64_t last = 0;
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension) {
    last = add(last, multiply(layout.sizes[dimension] - 1, layout.strides[dimension]));
  }
  return last;
}

Ref<Tensor> restride(const Tensor& tensor, const Dims& sizes, const Dims& strides, std::int64_t shift) {
  const bool wellFormed =
      sizes.size() == strides.size() && shift >= 0 && std::ranges::all_of(strides, [](auto s) { return s >= 0; });
  if (!wellFormed || (checkedCount(sizes) != 0 &&
                      (tensor.layout.count() == 0 ||
                       add(shift, lastOffset({tensor.dtype(), sizes, strides})) > lastOffset(tensor.layout)))) {
    raise(ErrorKind::RuntimeError, "sizes {} and strides {} reach outside the tensor", toString(sizes),
          toString(strides));
  }
  return tensor.view(sizes, strides, shift);
}

Ref<Tensor> diagonal(const Tensor& tensor) {
  Layout layout = tensor.layout;
  const std::int64_t last = wrapDimension(-2, std::max<std::int64_t>(tensor.rank(), 1)) + 1;
  layout.sizes[last - 1] = std::min(layout.sizes[last - 1], layout.sizes[last]);
  layout.strides[last - 1] += layout.strides[last];
  layout.sizes.erase(last);
  layout.strides.erase(last);
  return tensor.view(layout.sizes, layout.strides);
}

Ref<Tensor> viewStorage(const Tensor& tensor, const Dims& sizes, const Dims& strides, std::int64_t offset) {
  const auto count = static_cast<std::int64_t>(tensor.storage.size()) / sizeOf(tensor.dtype());
  const Ref<Tensor> whole = tensor.view({tensor.isAbstract() ? INT64_MAX : count}, {1}, -tensor.offset);
  return restride(*whole, sizes, strides, offset);
}

Ref<Tensor> reinterpret(const Tensor& tensor, DType dtype) {
  Layout layout{dtype, tensor.layout.sizes, tensor.layout.strides, Tracking::None, tensor.layout.device};
  const auto rescale = [&](std::int64_t count) {
    const std::int64_t bytes = multiply(count, sizeOf(tensor.dtype()));
    if (bytes % sizeOf(dtype) != 0)
      raise(ErrorKind::RuntimeError, "the last size, the other strides and the offset must be whole numbers of {}",
            nameOf(dtype));
    return bytes / sizeOf(dtype);
  };
  if (const std::int64_t last = layout.rank() - 1; sizeOf(dtype) != sizeOf(tensor.dtype())) {
    if (last < 0 || (layout.strides[last] != 1 && layout.sizes[last] != 1))
      raise(ErrorKind::RuntimeError, "the last dimension must have the stride 1 to view {} as {}",
            nameOf(tensor.dtype()), nameOf(dtype));
    for (std::int64_t dimension = 0; dimension < last; ++dimension) {
      if (layout.sizes[dimension] > 1 || sizeOf(dtype) < sizeOf(tensor.dtype()))
        layout.strides[dimension] = rescale(layout.strides[dimension]);
    }
    layout.sizes[last] = rescale(layout.sizes[last]);
    layout.strides[last] = 1;
  }
  // Kernels rely on a bool being 0 or 1.
  if (dtype == DType::Bool && tensor.dtype() != dtype)
    raise(ErrorKind::RuntimeError, "a tensor cannot be viewed as bool; convert it with .bool()");
  // Only the parts of complex numbers follow from them smoothly.
  const bool splits = isInexact(dtype) && isInexact(tensor.dtype()) && isComplex(dtype) != isComplex(tensor.dtype());
  if (splits) layout.tracking = tensor.view({}, {})->layout.tracking;
  return Tensor::on(tensor.storage, layout, rescale(tensor.offset));
}

// The old dimensions fall into runs that are evenly spaced in memory, and the new ones must tile each run exactly.
Ref<Tensor> tryView(const Tensor& tensor, Dims sizes) {
  const Layout& old = tensor.layout;
  inferSize(sizes, old.count());
  if (old.count() <= 1)
    return tensor.view(sizes, sizes == old.sizes ? old.strides : Layout::contiguous(old.dtype, sizes).strides);
  Dims strides = sizes;
  std::int64_t next = sizes.size() - 1;
  for (std::int64_t dimension = old.rank() - 1; dimension >= 0;) {
    const std::int64_t spacing = old.strides[dimension];
    std::int64_t run = old.sizes[dimension--];
    while (dimension >= 0 && (old.sizes[dimension] == 1 || old.strides[dimension] == run * spacing))
      run *= old.sizes[dimension--];
    std::int64_t covered = 1;
    for (; next >= 0 && (covered < run || sizes[next] == 1); covered *= sizes[next--])
      strides[next] = covered * spacing;
    if (covered != run) return {};
  }
  return tensor.view(sizes, strides);
}

}  // namespace taper::rt
