#include "runtime/cpu/indexing.h"

#include <cstring>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cuda/indexing.h"
#include "runtime/error.h"
#include "runtime/objects.h"

namespace taper::rt {
namespace {

using Offsets = std::vector<std::int64_t>;

constexpr std::int64_t kGrain = 16384;

Layout partOf(const Layout& layout, std::int64_t begin, std::int64_t end) {
  return {layout.dtype, Dims({layout.sizes.begin() + begin, layout.sizes.begin() + end}),
          Dims({layout.strides.begin() + begin, layout.strides.begin() + end})};
}

// The offset of each element, in order.
Offsets offsetsOf(const Layout& layout) {
  Offsets offsets(layout.count());
  std::int64_t filled = 1;
  for (std::int64_t dimension = layout.rank(); dimension-- > 0 && !offsets.empty(); filled *= layout.sizes[dimension]) {
    for (std::int64_t at = filled; at < filled * layout.sizes[dimension]; ++at)
      offsets[at] = offsets[at - filled] + layout.strides[dimension];
  }
  return offsets;
}

// The places named are each sum of an outer offset, a picked one and an inner one.
class Selection {
 public:
  Selection(const Layout& layout, const Indices& indices) : layout_(layout), indices_(indices) {
    const std::int64_t end = indices.first + std::ssize(indices.tensors);
    if (indices.first < 0 || indices.first > layout.rank() || end > layout.rank())
      raise(ErrorKind::IndexError, "too many indices for tensor of dimension {}", layout.rank());
    for (const Value& index : indices.tensors) addShape(index);
    before_ = partOf(layout, 0, indices.first);
    after_ = partOf(layout, end, layout.rank());
    sizes = before_.sizes;
    for (const Dims* more : {&pickedSizes_, &after_.sizes})
      std::ranges::for_each(*more, [&](auto size) { sizes.append(size); });
    checkedCount(sizes);
  }

  // Reads and checks the indices.
  void resolve() {
    outer_ = offsetsOf(before_);
    std::int64_t scattered = 0;
    while (!partOf(after_, scattered, after_.rank()).isContiguous()) ++scattered;
    if (scattered > 0) inner_ = offsetsOf(partOf(after_, 0, scattered));
    run_ = partOf(after_, scattered, after_.rank()).count();
    picked_.resize(checkedCount(pickedSizes_));
    for (std::size_t position = 0; position < indices_.tensors.size(); ++position) addOffsets(position);
    tensorWork += checkedCount(sizes) / 2;
  }

  // Calls `visit(place, position, count)` for runs of places, with the position of each in the selection's own order.
  // With `mayRepeat`, no two threads share an outer offset.
  template <typename Visit>
  void forEachRun(bool mayRepeat, Visit visit) const {
    const std::int64_t length = after_.count();
    const std::int64_t picks = std::ssize(picked_);
    if (length == 0 || picks == 0) return;
    const std::int64_t unit = mayRepeat ? picks : 1;
    parallelFor(std::ssize(outer_) * picks / unit, kGrain / (length * unit) + 1,
                [&](std::int64_t begin, std::int64_t end) {
                  for (std::int64_t at = begin * unit; at < end * unit;) {
                    const std::int64_t start = outer_[at / picks];
                    const std::int64_t* pick = picked_.data() + at % picks;
                    const std::int64_t stop = std::min(end * unit, at - at % picks + picks);
                    if (inner_.empty()) {
                      for (; at < stop; ++at) visit(start + *pick++, at * length, length);
                    }
                    for (; at < stop; ++at, ++pick) {
                      for (std::int64_t step = 0; step < std::ssize(inner_); ++step)
                        visit(start + *pick + inner_[step], at * length + step * run_, run_);
                    }
                  }
                });
  }

  Ref<Tensor> resolveOnGpu() const { return cuda::resolve(layout_, indices_, pickedSizes_); }

  Dims sizes;

 private:
  void addShape(const Value& index) {
    if (!index.is(Tag::Tensor)) raise(ErrorKind::TypeError, "an index must be a tensor, not {}", typeName(index));
    const Layout& own = index.as<Tensor>().layout;
    if (own.dtype != DType::Int64 && own.dtype != DType::Int32)
      raise(failure(), "an index tensor must be int64 or int32, not {}", nameOf(own.dtype));
    try {
      pickedSizes_ = broadcast(pickedSizes_, own.sizes);
    } catch (const Error&) {
      raise(ErrorKind::IndexError,
            "shape mismatch: indexing tensors could not be broadcast together with shapes {}, {}",
            toString(pickedSizes_), toString(own.sizes));
    }
  }

  ErrorKind failure() const {
    return indices_.bounds == Bounds::NaturalRuntime ? ErrorKind::RuntimeError : ErrorKind::IndexError;
  }

  void addOffsets(std::size_t position) {
    auto& given = indices_.tensors[position].as<Tensor>();
    const Ref<Tensor> index = contiguousAs(
        given.layout.sizes == pickedSizes_ ? given
                                           : *given.view(pickedSizes_, broadcastStrides(given.layout, pickedSizes_)),
        DType::Int64);
    const std::int64_t dimension = indices_.first + static_cast<std::int64_t>(position);
    const std::int64_t size = layout_.sizes[dimension];
    const std::int64_t stride = layout_.strides[dimension];
    const std::int64_t lowest = indices_.bounds == Bounds::Wrapping ? -size : 0;
    const std::int64_t* numbers = index->elements<std::int64_t>();
    for (std::int64_t& offset : picked_) {
      const std::int64_t number = *numbers++;
      if (number < lowest || number >= size)
        raise(failure(), "index {} is out of bounds for dimension {} with size {}", number, dimension, size);
      offset += (number < 0 ? number + size : number) * stride;
    }
  }

  const Layout& layout_;
  const Indices& indices_;
  Layout before_;
  Layout after_;
  Dims pickedSizes_;
  Offsets outer_;
  Offsets picked_;
  Offsets inner_;  // Where each run starts. Empty if those dimensions are one run.
  std::int64_t run_ = 0;
};

template <typename T>
void copyRun(const T* from, std::int64_t count, T* to) {
  const std::size_t bytes = count * sizeof(T);
  // A call would take longer than a short run does.
  if (count == 1) {
    *to = *from;
  } else if (bytes == 16) {
    std::memcpy(to, from, 16);
  } else if (bytes == 8) {
    std::memcpy(to, from, 8);
  } else {
    std::memcpy(to, from, bytes);
  }
}

template <typename T>
void addRun(const T* __restrict from, std::int64_t count, T* __restrict to) {
  for (std::int64_t step = 0; step < count; ++step) to[step] += from[step];
}

template <typename T>
T combined(Combine combine, T old, T given) {
  if constexpr (kIsComplex<T>) {
    if (combine == Combine::Add) return {old.real + given.real, old.imaginary + given.imaginary};
    return {old.real * given.real - old.imaginary * given.imaginary,
            old.real * given.imaginary + old.imaginary * given.real};
  } else if constexpr (std::is_class_v<T>) {
    return T::of(combined(combine, old.widened(), given.widened()));
  } else {
    using Wrapping = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    if (combine == Combine::Add) return static_cast<T>(convert<Wrapping>(old) + convert<Wrapping>(given));
    if (combine == Combine::Multiply) return convert<T>(convert<Wrapping>(old) * convert<Wrapping>(given));
    return std::isnan(given) || (combine == Combine::Maximum ? given > old : given < old) ? given : old;
  }
}

// Dense, and apart from the target.
Ref<Tensor> valuesToPut(const Value& values, const Tensor& target, const Dims& sizes) {
  const Layout layout = Layout::contiguous(target.dtype(), sizes).on(target.layout.device);
  if (values.is(Tag::Tensor) && !AbstractScope::isActive()) {
    auto& given = values.as<Tensor>();
    if (given.layout.hasShapeOf(layout) && given.storage.identity() != target.storage.identity())
      return Ref<Tensor>(given);
  }
  Ref<Tensor> copy = Tensor::result(layout);
  copyElements(values, *copy);
  return copy;
}

}  // namespace

Ref<Tensor> take(const Tensor& input, const Indices& indices) {
  Selection selection(input.layout, indices);
  Ref<Tensor> output = Tensor::result(Layout::contiguous(input.dtype(), selection.sizes));
  if (output->isAbstract()) return output;
  if (input.isOnGpu()) return cuda::take(input, indices, *selection.resolveOnGpu(), *output), output;
  selection.resolve();
  withElementType(input.dtype(), [&]<typename T>(T) {
    selection.forEachRun(
        false, [from = input.elements<T>(), to = output->elements<T>()](auto place, auto position, auto count) {
          copyRun(from + place, count, to + position);
        });
  });
  return output;
}

void put(Tensor& target, const Indices& indices, const Value& values, Combine combine) {
  Selection selection(target.layout, indices);
  if (isComplex(target.dtype()) && combine > Combine::Multiply)
    raise(ErrorKind::RuntimeError, "complex numbers have no order");
  const Ref<Tensor> source = valuesToPut(values, target, selection.sizes);
  if (source->isAbstract()) return beginWrite(target, values);
  const Ref<Tensor> offsets = target.isOnGpu() ? selection.resolveOnGpu() : (selection.resolve(), Ref<Tensor>());
  beginWrite(target, values);
  if (offsets) return cuda::put(target, indices, *offsets, *source, combine);
  withElementType(target.dtype(), [&]<typename T>(T) {
    selection.forEachRun(true, [combine, from = source->elements<T>(), to = target.elements<T>()](
                                   auto place, auto position, auto count) {
      if (combine == Combine::Replace) return copyRun(from + position, count, to + place);
      if constexpr (std::is_floating_point_v<T>) {
        if (combine == Combine::Add) return addRun(from + position, count, to + place);
      }
      for (std::int64_t step = 0; step < count; ++step)
        to[place + step] = combined(combine, to[place + step], from[position + step]);
    });
  });
}

Ref<Tensor> nonzero(Tensor& mask) {
  if (mask.isOnGpu() && !AbstractScope::isActive()) return cuda::nonzero(mask);
  const Ref<Tensor> dense = contiguousAs(mask, DType::Bool);
  const std::span truths(dense->elements<std::uint8_t>(), mask.layout.count());
  const std::int64_t count = std::ssize(truths) - std::ranges::count(truths, 0);
  Ref<Tensor> output = Tensor::allocate(Layout::contiguous(DType::Int64, {count, mask.rank()}));
  tensorWork += std::ssize(truths) / 2;
  const std::int64_t rank = mask.rank();
  auto* rows = output->elements<std::int64_t>();
  // With no branch on the data: each position is written, and stays only if it is wanted.
  for (std::int64_t at = 0, row = 0; row < count * rank; ++at) {
    rows[row] = at;
    row += truths[at] != 0 ? rank : 0;
  }
  for (std::int64_t row = 0; rank > 1 && row < count * rank; row += rank) {
    for (std::int64_t dimension = rank; dimension-- > 1; rows[row] /= mask.layout.sizes[dimension])
      rows[row + dimension] = rows[row] % mask.layout.sizes[dimension];
  }
  return output;
}

}  // namespace taper::rt
