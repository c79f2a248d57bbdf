#include "runtime/cpu/indexing.h"

#include <cstring>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/parallel.h"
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
    if (!after_.isContiguous()) inner_ = offsetsOf(after_);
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
                    for (std::int64_t pick = at % picks; pick < picks && at < end * unit; ++pick, ++at) {
                      if (inner_.empty()) visit(start + picked_[pick], at * length, length);
                      for (std::int64_t step = 0; step < std::ssize(inner_); ++step)
                        visit(start + picked_[pick] + inner_[step], at * length + step, 1);
                    }
                  }
                });
  }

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
    const auto& given = indices_.tensors[position].as<Tensor>();
    const Ref<Tensor> index =
        contiguousAs(*given.view(pickedSizes_, broadcastStrides(given.layout, pickedSizes_)), DType::Int64);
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
  Offsets inner_;  // Empty if those dimensions are contiguous.
};

template <typename T>
void copyRun(const T* from, std::int64_t count, T* to) {
  if (count == 1) {
    *to = *from;
  } else {
    std::memcpy(to, from, count * sizeof(T));
  }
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

}  // namespace

Ref<Tensor> take(const Tensor& input, const Indices& indices) {
  Selection selection(input.layout, indices);
  Ref<Tensor> output = Tensor::result(Layout::contiguous(input.dtype(), selection.sizes));
  if (output->isAbstract()) return output;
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
  // The copy also makes it safe for the values to overlap the target.
  const Ref<Tensor> source = Tensor::result(Layout::contiguous(target.dtype(), selection.sizes));
  copyElements(values, *source);
  if (!source->isAbstract()) selection.resolve();
  beginWrite(target, values);
  if (source->isAbstract()) return;
  withElementType(target.dtype(), [&]<typename T>(T) {
    selection.forEachRun(true, [combine, from = source->elements<T>(), to = target.elements<T>()](
                                   auto place, auto position, auto count) {
      if (combine == Combine::Replace) return copyRun(from + position, count, to + place);
      for (std::int64_t step = 0; step < count; ++step)
        to[place + step] = combined(combine, to[place + step], from[position + step]);
    });
  });
}

Ref<Tensor> nonzero(Tensor& mask) {
  const Ref<Tensor> dense = contiguousAs(mask, DType::Bool);
  const std::span truths(dense->elements<bool>(), mask.layout.count());
  Ref<Tensor> output =
      Tensor::allocate(Layout::contiguous(DType::Int64, {std::ranges::count(truths, true), mask.rank()}));
  auto* row = output->elements<std::int64_t>();
  for (auto found = std::ranges::find(truths, true); found != truths.end();
       found = std::find(found + 1, truths.end(), true)) {
    std::int64_t rest = found - truths.begin();
    for (std::int64_t dimension = mask.rank(); dimension-- > 1; rest /= mask.layout.sizes[dimension])
      row[dimension] = rest % mask.layout.sizes[dimension];
    if (mask.rank() > 0) row[0] = rest;
    row += mask.rank();
  }
  return output;
}

}  // namespace taper::rt
