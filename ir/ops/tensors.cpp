// The tensor operators that do no arithmetic of their own: shapes, views, copies and new tensors.
#include <numeric>

#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "ir/tensor_rule.h"
#include "runtime/cpu/matmul.h"
#include "runtime/objects.h"
#include "runtime/tensor/nested.h"
#include "runtime/tensor/random.h"
#include "runtime/tensor/views.h"

namespace taper::ir {
namespace {

using rt::Dims;
using rt::DType;
using rt::ErrorKind;
using rt::Layout;
using rt::Tensor;
using rt::Value;

constexpr Effects kView = kRaises | kViews | kAllocates;
constexpr Effects kComputes = kRaises | kReads | kAllocates;

constexpr TensorRule kRestrideRule{TensorRule::Kind::Restride};
constexpr TensorRule kConvertRule{TensorRule::Kind::Convert};
constexpr TensorRule kConcatenateRule{TensorRule::Kind::Concatenate};
constexpr TensorRule kIotaRule{TensorRule::Kind::Iota};

// `like` is None for a contiguous result, or strides whose order the result follows.
Layout layoutLike(DType dtype, const Dims& sizes, const Value& like) {
  const Dims strides = like.is(rt::Tag::None) ? Layout::contiguous(dtype, sizes).strides : dimsOf(like);
  if (strides.size() != sizes.size()) rt::raise(ErrorKind::RuntimeError, "there must be one stride for each size");
  return Layout::dense(dtype, sizes, rt::memoryOrder(sizes, {&strides, 1}));
}

Value convert(const Value& source, DType dtype, const Dims& sizes, const Value& like) {
  if (source.isNumber()) rt::checkFits(source, dtype);
  rt::Ref<Tensor> output = Tensor::result(layoutLike(dtype, sizes, like));
  rt::copyElements(source, *output);
  return output;
}

// A tuple among the operands stands for its items. Specialised code has the tensors themselves.
Value concatenate(Int dimension, Rest operands) {
  std::vector<Value> parts;
  for (const Value& operand : operands)
    std::ranges::copy(operand.is(rt::Tag::Tuple) ? operand.as<rt::Tuple>().items() : Rest(&operand, 1),
                      std::back_inserter(parts));
  for (const Value& part : parts) {
    if (!part.is(rt::Tag::Tensor))
      rt::raise(ErrorKind::TypeError, "expected Tensor as an element, but got {}", rt::typeName(part));
  }
  if (parts.empty()) rt::raise(ErrorKind::ValueError, "torch.cat(): expected a non-empty list of Tensors");
  // PyTorch lets a tensor of sizes [0] stand beside any other.
  const auto counts = [](const Value& part) { return !(part.as<Tensor>().layout.sizes == Dims{0}); };
  const auto first = std::ranges::find_if(parts, counts);
  Dims sizes = (first == parts.end() ? parts.front() : *first).as<Tensor>().layout.sizes;
  if (sizes.empty()) rt::raise(ErrorKind::RuntimeError, "zero-dimensional tensor cannot be concatenated");
  dimension = rt::wrapDimension(dimension, sizes.size());
  DType dtype = DType::Bool;
  Int total = 0;
  for (const Value& part : parts) {
    const Layout& layout = part.as<Tensor>().layout;
    dtype = rt::promote(dtype, layout.dtype);
    if (!counts(part)) continue;
    if (layout.rank() == sizes.size()) sizes[dimension] = layout.sizes[dimension];
    if (!(layout.sizes == sizes)) {
      rt::raise(ErrorKind::RuntimeError, "Sizes of tensors must match except in dimension {}, but got {} and {}",
                dimension, rt::toString(first->as<Tensor>().layout.sizes), rt::toString(layout.sizes));
    }
    total += sizes[dimension];
  }
  sizes[dimension] = total;
  rt::Ref<Tensor> output = Tensor::result(Layout::contiguous(dtype, sizes));
  Int shift = 0;
  for (const Value& part : parts) {
    if (!counts(part)) continue;
    const Dims& own = part.as<Tensor>().layout.sizes;
    rt::copyElements(part, *output->view(own, output->layout.strides, shift));
    shift += own[dimension] * output->layout.strides[dimension];
  }
  return output;
}

void assign(const Tensor& target, const Value& source) {
  const Layout& layout = target.layout;
  for (Int dimension = 0; dimension < layout.rank(); ++dimension) {
    if (layout.strides[dimension] == 0 && layout.sizes[dimension] > 1 && source.is(rt::Tag::Tensor)) {
      rt::raise(ErrorKind::RuntimeError,
                "more than one element of the written-to tensor refers to a single memory location");
    }
  }
  if (source.isNumber()) rt::checkFits(source, layout.dtype);
  const bool mayOverlap =
      source.is(rt::Tag::Tensor) && source.as<Tensor>().storage.identity() == target.storage.identity();
  rt::copyElements(mayOverlap ? convert(source, layout.dtype, layout.sizes, Value::none()) : source, target);
  target.storage.noteWrite();
}

void addShapeOps(Registry& ops) {
  define(ops, "dtype.named(name: str) -> dtype", kRaises, [](std::string_view name) {
    const std::optional<DType> dtype = rt::dtypeNamed(name);
    if (!dtype) rt::raise(ErrorKind::ValueError, "there is no dtype named '{}'", name);
    return *dtype;
  });
  define(ops, "dtype.is_floating(of: dtype) -> bool", kPure, [](DType dtype) { return rt::isFloating(dtype); });
  define(ops, "dtype.size(of: dtype) -> int", kPure, [](DType dtype) { return rt::sizeOf(dtype); });
  define(ops, "dtype.promote(a: dtype, b: dtype) -> dtype", kPure, [](DType a, DType b) { return rt::promote(a, b); });
  define(ops, "tensor.dtype(of: Tensor) -> dtype", kPure, [](Tensor& tensor) { return tensor.dtype(); });
  define(ops, "tensor.rank(of: Tensor) -> int", kPure, [](Tensor& tensor) { return tensor.rank(); });
  define(ops, "tensor.count(of: Tensor) -> int", kPure, [](Tensor& tensor) { return tensor.layout.count(); });
  define(ops, "tensor.is_contiguous(of: Tensor) -> bool", kPure,
         [](Tensor& tensor) { return tensor.layout.isContiguous(); });
  define(ops, "tensor.strides(of: Tensor) -> tuple[int, ...]", kPure,
         [](Tensor& tensor) { return rt::Tuple::ofInts(tensor.layout.strides); });
  define(ops, "tensor.sizes(of: Tensor) -> tuple[int, ...]", kPure,
         [](Tensor& tensor) { return rt::Tuple::ofInts(tensor.layout.sizes); });
  define(ops, "tensor.size(of: Tensor, dim: int) -> int", kRaises, [](Tensor& tensor, Int dimension) {
    if (tensor.rank() == 0)
      rt::raise(ErrorKind::IndexError, "Dimension specified as {} but tensor has no dimensions", dimension);
    return tensor.layout.sizes[rt::wrapDimension(dimension, tensor.rank())];
  });
  define(ops, "tensor.wrap_dim(dim: int, rank: int) -> int", kRaises,
         [](Int dimension, Int rank) { return rt::wrapDimension(dimension, rank); });
}

void addViewOps(Registry& ops) {
  define(ops, "tensor.select(input: Tensor, dim: int, index: int) -> Tensor", kView,
         [](Tensor& input, Int dimension, Int index) { return rt::select(input, dimension, index); });
  define(ops, "tensor.slice(input: Tensor, dim: int, start: object, stop: object, step: object) -> Tensor", kView,
         [](Tensor& input, Int dimension, const Value& start, const Value& stop, const Value& step) {
           return rt::slice(input, dimension, start, stop, step);
         });
  define(ops, "tensor.permute(input: Tensor, dims: tuple[T, ...]) -> Tensor", kView,
         [](Tensor& input, const Dims& order) { return rt::permute(input, order); });
  define(ops, "tensor.unsqueeze(input: Tensor, dim: int) -> Tensor", kView,
         [](Tensor& input, Int dimension) { return rt::unsqueeze(input, dimension); });
  define(ops, "tensor.expand(input: Tensor, sizes: tuple[T, ...]) -> Tensor", kView,
         [](Tensor& input, const Dims& sizes) { return rt::expand(input, sizes); });
  define(ops, "tensor.unfold(input: Tensor, dim: int, size: int, step: int) -> Tensor", kView,
         [](Tensor& input, Int dimension, Int size, Int step) { return rt::unfold(input, dimension, size, step); });
  define(ops, "tensor.try_view(input: Tensor, sizes: tuple[T, ...]) -> Tensor | None", kView,
         [](Tensor& input, const Dims& sizes) {
           const rt::Ref<Tensor> view = rt::tryView(input, sizes);
           return view ? Value(view) : Value::none();
         });
  define(
      ops, "tensor.restride(input: Tensor, sizes: tuple[T, ...], strides: tuple[K, ...], shift: int) -> Tensor", kView,
      [](Tensor& input, const Dims& sizes, const Dims& strides, Int shift) {
        return rt::restride(input, sizes, strides, shift);
      },
      &kRestrideRule);
}

void addElementOps(Registry& ops) {
  define(
      ops,
      "tensor.convert(source: Tensor | int | float, to: dtype, sizes: tuple[T, ...], like: tuple[K, ...] | None) -> "
      "Tensor",
      kComputes,
      [](const Value& source, DType dtype, const Dims& sizes, const Value& like) {
        return convert(source, dtype, sizes, like);
      },
      &kConvertRule);
  define(
      ops, "tensor.cat(dim: int, *parts: Tensor | tuple[T, ...]) -> Tensor", kComputes,
      [](Int dimension, Rest parts) { return concatenate(dimension, parts); }, &kConcatenateRule);
  define(
      ops, "tensor.iota(count: int) -> Tensor", kComputes,
      [](Int count) {
        rt::Ref<Tensor> output = Tensor::result(Layout::contiguous(DType::Int64, {count}));
        if (!output->isAbstract())
          std::iota(reinterpret_cast<Int*>(output->data()), reinterpret_cast<Int*>(output->data()) + count, Int{0});
        return output;
      },
      &kIotaRule);
  define(ops, "tensor.matmul(a: Tensor, b: Tensor) -> Tensor", kComputes,
         [](Tensor& a, Tensor& b) { return rt::matmul(a, b); });
  define(ops, "tensor.assign(target: Tensor, source: Tensor | int | float) -> None", kRaises | kReads | kWrites,
         [](Tensor& target, const Value& source) { assign(target, source); });
  define(ops, "tensor.item(input: Tensor) -> Any", kRaises | kReads, [](Tensor& input) { return rt::item(input); });
  define(ops, "tensor.to_nested(input: Tensor) -> Any", kComputes, [](Tensor& input) { return rt::toNested(input); });
  define(ops, "tensor.from_nested(data: object, to: dtype | None) -> Tensor", kComputes,
         [](const Value& data, const Value& dtype) {
           return rt::tensorFromNested(data, dtype.is(rt::Tag::None) ? std::nullopt : std::optional(dtype.asDType()));
         });
}

void addRandomOps(Registry& ops) {
  constexpr Effects kDraws = kRaises | kAllocates | kRandom;
  using rt::RandomStream;
  define(ops, "random.seed(seed: int) -> None", kRandom,
         [](Int seed) { RandomStream::current() = RandomStream(seed); });
  define(ops, "random.uniform(of: dtype, sizes: tuple[T, ...], like: tuple[K, ...] | None) -> Tensor", kDraws,
         [](DType dtype, const Dims& sizes, const Value& like) {
           return RandomStream::current().uniform(layoutLike(dtype, sizes, like));
         });
  define(ops, "random.normal(of: dtype, sizes: tuple[T, ...], like: tuple[K, ...] | None) -> Tensor", kDraws,
         [](DType dtype, const Dims& sizes, const Value& like) {
           return RandomStream::current().normal(layoutLike(dtype, sizes, like));
         });
  define(ops, "random.integers(sizes: tuple[T, ...], low: int, high: int) -> Tensor", kDraws,
         [](const Dims& sizes, Int low, Int high) { return RandomStream::current().integers(sizes, low, high); });
}

}  // namespace

void addTensorOps(Registry& ops) {
  addShapeOps(ops);
  addViewOps(ops);
  addElementOps(ops);
  addRandomOps(ops);
}

}  // namespace taper::ir
