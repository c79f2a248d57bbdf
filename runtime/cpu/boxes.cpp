#include "runtime/cpu/boxes.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cuda/ordering.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

// `corners` has all the boxes' first coordinates, then all their second, and so on, so that the inner loop vectorises.
template <typename T>
void suppress(const T* corners, std::int64_t count, double threshold, bool* __restrict kept) {
  const T* left = corners;
  const T* top = left + count;
  const T* right = top + count;
  const T* bottom = right + count;
  const auto area = [&](std::int64_t box) { return (right[box] - left[box]) * (bottom[box] - top[box]); };
  std::fill_n(kept, count, true);
  for (std::int64_t best = 0; best < count; ++best) {
    if (!kept[best]) continue;
    for (std::int64_t other = best + 1; other < count; ++other) {
      const T width = std::max(T(), std::min(right[best], right[other]) - std::max(left[best], left[other]));
      const T height = std::max(T(), std::min(bottom[best], bottom[other]) - std::max(top[best], top[other]));
      const T shared = width * height;
      kept[other] &= !(shared / (area(best) + area(other) - shared) > threshold);
    }
  }
}

}  // namespace

Ref<Tensor> suppressOverlaps(Tensor& boxes, double threshold) {
  if (boxes.rank() != 2 || boxes.layout.sizes[1] != 4 || !isFloating(boxes.dtype()))
    raise(ErrorKind::RuntimeError, "the boxes must be a floating point tensor of size [N, 4]");
  const std::int64_t count = boxes.layout.sizes[0];
  Ref<Tensor> kept = Tensor::result(Layout::contiguous(DType::Bool, {count}));
  if (kept->isAbstract()) return kept;
  if (boxes.isOnGpu())
    return cuda::suppressOverlaps(*contiguousAs(boxes, computeType(boxes.dtype())), threshold, *kept), kept;
  const Dims& strides = boxes.layout.strides;
  const Ref<Tensor> corners =
      contiguousAs(*boxes.view({4, count}, {strides[1], strides[0]}), computeType(boxes.dtype()));
  if (corners->dtype() == DType::Float32) {
    suppress(corners->elements<float>(), count, threshold, kept->elements<bool>());
  } else {
    suppress(corners->elements<double>(), count, threshold, kept->elements<bool>());
  }
  return kept;
}

}  // namespace taper::rt
