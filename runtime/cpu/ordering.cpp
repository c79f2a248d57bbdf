#include "runtime/cpu/ordering.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cuda/ordering.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

constexpr std::int64_t kGrain = 4096;
constexpr std::int64_t kHeapRatio = 64;  // A heap selects from a row that is this many times as long as the selection.

template <typename T>
struct Entry {
  T value;
  std::int64_t position;
};

template <typename T>
bool precedes(T left, T right) {
  return left < right || (std::isnan(right) && !std::isnan(left));
}

template <typename Visit>
void withOrderedType(DType dtype, Visit visit) {
  const DType compute = computeType(dtype);
  compute == DType::Int64 ? visit(std::int64_t{}) : compute == DType::Float32 ? visit(float{}) : visit(double{});
}

std::int64_t rowLength(const Tensor& tensor) {
  if (isComplex(tensor.dtype())) raise(ErrorKind::RuntimeError, "complex numbers have no order");
  return tensor.rank() == 0 ? 1 : tensor.layout.sizes[tensor.rank() - 1];
}

// `arrange(entries, comesFirst)` brings the wanted entries of one row to its front.
template <typename Arrange>
Ref<Tensor> arrangeRows(Tensor& input, std::int64_t count, bool descending, Arrange arrange) {
  const std::int64_t length = rowLength(input);
  Dims sizes = input.layout.sizes;
  if (!sizes.empty()) sizes[sizes.size() - 1] = count;
  Ref<Tensor> output = Tensor::result(Layout::contiguous(DType::Int64, sizes));
  if (output->isAbstract() || output->layout.count() == 0) return output;
  const Ref<Tensor> dense = contiguousAs(input, computeType(input.dtype()));
  if (input.isOnGpu()) return cuda::sortRows(*dense, length, descending, *output), output;
  const std::int64_t rows = input.layout.count() / length;
  withOrderedType(input.dtype(), [&]<typename T>(T) {
    const Storage scratch = Storage::allocate(input.layout.count() * sizeof(Entry<T>));
    parallelFor(rows, kGrain / length + 1, [&](std::int64_t begin, std::int64_t end) {
      const std::span entries(reinterpret_cast<Entry<T>*>(scratch.data()) + begin * length, length);
      for (std::int64_t row = begin; row < end; ++row) {
        const T* values = dense->elements<T>() + row * length;
        for (std::int64_t at = 0; at < length; ++at) entries[at] = {values[at], at};
        if (descending) {
          arrange(entries, [](const auto& left, const auto& right) { return precedes(right.value, left.value); });
        } else {
          arrange(entries, [](const auto& left, const auto& right) { return precedes(left.value, right.value); });
        }
        std::ranges::transform(entries.first(count), output->elements<std::int64_t>() + row * count,
                               &Entry<T>::position);
      }
    });
  });
  return output;
}

}  // namespace

Ref<Tensor> sortedPositions(Tensor& input, bool descending) {
  return arrangeRows(input, rowLength(input), descending, [](auto entries, auto comesFirst) {
    std::stable_sort(entries.begin(), entries.end(), comesFirst);
  });
}

Ref<Tensor> leadingPositions(Tensor& input, std::int64_t count, bool descending, bool sorted) {
  if (count < 0 || count > rowLength(input)) raise(ErrorKind::RuntimeError, "selected index k out of range");
  return arrangeRows(input, input.rank() == 0 ? 1 : count, descending, [&](auto entries, auto comesFirst) {
    const auto last = entries.begin() + std::max<std::int64_t>(count, 1);
    if (count * kHeapRatio <= std::ssize(entries))
      return std::partial_sort(entries.begin(), last, entries.end(), comesFirst);
    std::nth_element(entries.begin(), last - 1, entries.end(), comesFirst);
    if (sorted) std::sort(entries.begin(), last - 1, comesFirst);
  });
}

Ref<Tensor> insertionPositions(Tensor& sequence, Tensor& values, bool afterEqual) {
  const std::int64_t length = rowLength(sequence);
  const std::int64_t perRow = rowLength(values);
  const Dims& sizes = sequence.layout.sizes;
  if (sequence.rank() != 1 && (sequence.rank() == 0 || sequence.rank() != values.rank() ||
                               !std::equal(sizes.begin(), sizes.end() - 1, values.layout.sizes.begin()))) {
    raise(ErrorKind::RuntimeError,
          "the boundaries must be one row, or have a row for each row of the values, but the sizes are {} and {}",
          toString(sizes), toString(values.layout.sizes));
  }
  const DType common = computeType(promote(std::array{sequence.layout.promotable(), values.layout.promotable()}));
  Ref<Tensor> output = Tensor::result(Layout::contiguous(DType::Int64, values.layout.sizes));
  if (output->isAbstract()) return output;
  const Ref<Tensor> rows = contiguousAs(sequence, common);
  const Ref<Tensor> sought = contiguousAs(values, common);
  if (output->isOnGpu()) {
    cuda::search(*rows, length, *sought, sequence.rank() == 1 ? INT64_MAX : perRow, afterEqual, *output);
    return output;
  }
  withOrderedType(common, [&]<typename T>(T) {
    parallelFor(values.layout.count(), kGrain, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t at = begin; at < end; ++at) {
        const std::span row(rows->elements<T>() + (sequence.rank() == 1 ? 0 : at / perRow * length), length);
        const T value = sought->elements<T>()[at];
        const auto isBefore = [&](T bound) { return afterEqual ? !(bound > value) : !(bound >= value); };
        output->elements<std::int64_t>()[at] = std::ranges::partition_point(row, isBefore) - row.begin();
      }
    });
  });
  return output;
}

}  // namespace taper::rt
