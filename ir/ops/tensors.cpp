// The tensor operators that do no arithmetic of their own: shapes, views, copies and new tensors.
#include <numeric>

#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "ir/tensor_rule.h"
#include "runtime/cuda/elementwise.h"
#include "runtime/objects.h"
#include "runtime/tensor/nested.h"
#include "runtime/tensor/tape.h"
#include "runtime/tensor/views.h"

namespace taper::ir {
namespace {

using rt::Dims;
using rt::DType;
using rt::ErrorKind;
using rt::Layout;
using rt::Tensor;
using rt::Value;

constexpr Effects kLayout = kReads;  // `tensor.become` can change it.
constexpr Effects kView = kRaises | kViews | kAllocates;

constexpr TensorRule kRestrideRule{TensorRule::Kind::Restride};
constexpr TensorRule kConvertRule{TensorRule::Kind::Convert};
constexpr TensorRule kConcatenateRule{TensorRule::Kind::Concatenate};
constexpr TensorRule kIotaRule{TensorRule::Kind::Iota};

// An operator's optional last operand.
rt::Device deviceIn(Rest given, rt::Device otherwise) {
  return given.empty() ? otherwise : choice(given.front().asInt(), rt::Device::Cuda);
}

Value convert(const Value& source, DType dtype, const Dims& sizes, const Value& like, Rest device = {}) {
  const rt::DeviceScope scope(
      deviceIn(device, source.isNumber() ? rt::Device::Cpu : source.as<Tensor>().layout.device));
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

void assign(Tensor& target, const Value& source) {
  const Layout& layout = target.layout;
  if (source.isNumber()) rt::checkFits(source, layout.dtype);
  rt::beginWrite(target, source);
  const bool mayOverlap =
      source.is(rt::Tag::Tensor) && source.as<Tensor>().storage.identity() == target.storage.identity();
  rt::copyElements(mayOverlap ? convert(source, layout.dtype, layout.sizes, Value::none()) : source, target);
}

void addShapeOps(Registry& ops) {
  define(ops, "dtype.named(name: str) -> dtype", kRaises, [](std::string_view name) {
    const std::optional<DType> dtype = rt::dtypeNamed(name);
    if (!dtype) rt::raise(ErrorKind::ValueError, "there is no dtype named '{}'", name);
    return *dtype;
  });
  define(ops, "dtype.is_floating(of: dtype) -> bool", kPure, [](DType dtype) { return rt::isFloating(dtype); });
  define(ops, "dtype.is_complex(of: dtype) -> bool", kPure, [](DType dtype) { return rt::isComplex(dtype); });
  define(ops, "dtype.size(of: dtype) -> int", kPure, [](DType dtype) { return rt::sizeOf(dtype); });
  define(ops, "dtype.promote(a: dtype, b: dtype) -> dtype", kRaises,
         [](DType a, DType b) { return rt::promote(a, b); });
  define(ops, "tensor.dtype(of: Tensor) -> dtype", kLayout, [](Tensor& tensor) { return tensor.dtype(); });
  define(ops, "tensor.tracking(of: Tensor) -> int", kLayout,
         [](Tensor& tensor) { return static_cast<Int>(tensor.layout.tracking); });
  define(ops, "tensor.device(of: Tensor) -> int", kLayout,
         [](Tensor& tensor) { return static_cast<Int>(tensor.layout.device); });
  define(ops, "tensor.rank(of: Tensor) -> int", kLayout, [](Tensor& tensor) { return tensor.rank(); });
  define(ops, "tensor.count(of: Tensor) -> int", kLayout, [](Tensor& tensor) { return tensor.layout.count(); });
  define(ops, "tensor.is_contiguous(of: Tensor) -> bool", kLayout,
         [](Tensor& tensor) { return tensor.layout.isContiguous(); });
  define(ops, "tensor.strides(of: Tensor) -> tuple[int, ...]", kLayout,
         [](Tensor& tensor) { return rt::Tuple::ofInts(tensor.layout.strides); });
  define(ops, "tensor.sizes(of: Tensor) -> tuple[int, ...]", kLayout,
         [](Tensor& tensor) { return rt::Tuple::ofInts(tensor.layout.sizes); });
  define(ops, "tensor.size(of: Tensor, dim: int) -> int", kLayout | kRaises, [](Tensor& tensor, Int dimension) {
    if (tensor.rank() == 0)
      rt::raise(ErrorKind::IndexError, "Dimension specified as {} but tensor has no dimensions", dimension);
    return tensor.layout.sizes[rt::wrapDimension(dimension, tensor.rank())];
  });
  // For compiled code, which knows the rank. They do not raise, so they can be removed if nothing needs them.
  define(ops, "tensor.extent(of: Tensor, dim: int) -> int", kLayout, [](Tensor& tensor, Int dimension) {
    return dimension >= 0 && dimension < tensor.rank() ? tensor.layout.sizes[dimension] : 1;
  });
  define(ops, "tensor.step(of: Tensor, dim: int) -> int", kLayout, [](Tensor& tensor, Int dimension) {
    return dimension >= 0 && dimension < tensor.rank() ? tensor.layout.strides[dimension] : 0;
  });
  define(ops, "tensor.overlap_partly(a: Tensor, b: Tensor) -> bool", kLayout,
         [](Tensor& a, Tensor& b) { return rt::overlapPartly(a, b); });
  define(ops, "tensor.common_type(*operands: Tensor | int | float) -> dtype", kLayout | kRaises, [](Rest operands) {
    std::vector<rt::Promotable> kinds;
    for (const Value& operand : operands) kinds.push_back(rt::promotable(operand));
    return rt::promote(kinds);
  });
  define(ops, "tensor.broadcast(a: tuple[T, ...], b: tuple[K, ...]) -> tuple[int, ...]", kRaises,
         [](const Dims& a, const Dims& b) { return rt::Tuple::ofInts(rt::broadcast(a, b)); });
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
  define(ops, "tensor.diagonal(input: Tensor) -> Tensor", kView, [](Tensor& input) { return rt::diagonal(input); });
  define(ops, "tensor.try_view(input: Tensor, sizes: tuple[T, ...]) -> Tensor | None", kView,
         [](Tensor& input, const Dims& sizes) {
           const rt::Ref<Tensor> view = rt::tryView(input, sizes);
           return view ? Value(view) : Value::none();
         });
  define(
      ops,
      "tensor.restride(input: Tensor, sizes: tuple[T, ...], strides: tuple[K, ...], tracking: int, shift: int) -> "
      "Tensor",
      kView,
      [](Tensor& input, const Dims& sizes, const Dims& strides, Int tracking, Int shift) {
        rt::Ref<Tensor> view = rt::restride(input, sizes, strides, shift);
        view->layout.tracking = choice(tracking, rt::Tracking::FrozenParameter);
        return view;
      },
      &kRestrideRule);
}

void addElementOps(Registry& ops) {
  // With None for the sizes they are the source's, and so is the device unless one is given.
  define(
      ops,
      "tensor.convert(source: Tensor | int | float, to: dtype, sizes: tuple[T, ...] | None, like: tuple[K, ...] | "
      "None, *device: int) -> Tensor",
      kComputes,
      [](const Value& source, DType dtype, const Value& sizes, const Value& like, Rest device) {
        const Dims own = source.is(rt::Tag::Tensor) ? source.as<Tensor>().layout.sizes : Dims();
        return convert(source, dtype, sizes.is(rt::Tag::None) ? own : dimsOf(sizes), like, device);
      },
      &kConvertRule);
  define(
      ops, "tensor.cat(dim: int, *parts: Tensor | tuple[T, ...]) -> Tensor", kComputes,
      [](Int dimension, Rest parts) { return concatenate(dimension, parts); }, &kConcatenateRule);
  define(
      ops, "tensor.iota(count: int, *device: int) -> Tensor", kComputes,
      [](Int count, Rest device) {
        const rt::DeviceScope scope(deviceIn(device, rt::Device::Cpu));
        rt::Ref<Tensor> output = Tensor::result(Layout::contiguous(DType::Int64, {count}));
        if (output->isAbstract()) return output;
        output->isOnGpu() ? rt::cuda::iota(*output)
                          : std::iota(output->elements<Int>(), output->elements<Int>() + count, Int{0});
        return output;
      },
      &kIotaRule);
  define(ops, "tensor.assign(target: Tensor, source: Tensor | int | float) -> None", kRaises | kReads | kWrites,
         [](Tensor& target, const Value& source) { assign(target, source); });
  define(ops, "tensor.item(input: Tensor) -> Any", kRaises | kReads, [](Tensor& input) { return rt::item(input); });
  define(ops, "tensor.to_nested(input: Tensor) -> Any", kComputes,
         [](Tensor& input) { return rt::toNested(*rt::movedTo(input, rt::Device::Cpu)); });
  define(ops, "tensor.from_nested(data: object, to: dtype | None) -> Tensor", kComputes,
         [](const Value& data, const Value& dtype) {
           return rt::tensorFromNested(data, dtype.is(rt::Tag::None) ? std::nullopt : std::optional(dtype.asDType()));
         });
}

// These change a tensor's own description, or depend on more of it than its layout, so compiled code leaves them alone.
void addIdentityOps(Registry& ops) {
  constexpr Effects kUncompiled = kRaises | kWorld;
  define(ops, "tensor.offset(of: Tensor) -> int", kUncompiled, [](Tensor& tensor) { return tensor.offset; });
  define(ops, "tensor.address(of: Tensor) -> int", kUncompiled,
         [](Tensor& tensor) { return std::bit_cast<Int>(tensor.address()); });
  define(ops, "tensor.storage_identity(of: Tensor) -> int", kUncompiled,
         [](Tensor& tensor) { return std::bit_cast<Int>(tensor.storage.identity()); });
  define(ops, "tensor.storage_count(of: Tensor) -> int", kUncompiled,
         [](Tensor& tensor) { return static_cast<Int>(tensor.storage.size()) / rt::sizeOf(tensor.dtype()); });
  define(ops, "tensor.view_storage(input: Tensor, sizes: tuple[T, ...], strides: tuple[K, ...], offset: int) -> Tensor",
         kView | kUncompiled, [](Tensor& input, const Dims& sizes, const Dims& strides, Int offset) {
           return rt::viewStorage(input, sizes, strides, offset);
         });
  define(ops, "tensor.reinterpret(input: Tensor, to: dtype) -> Tensor", kView | kUncompiled,
         [](Tensor& input, DType dtype) { return rt::reinterpret(input, dtype); });
  define(ops, "tensor.become(target: Tensor, other: Tensor) -> None", kUncompiled,
         [](Tensor& target, Tensor& other) { target.become(other); });
  define(ops, "tensor.set_tracking(target: Tensor, tracking: int) -> None", kUncompiled,
         [](Tensor& target, Int tracking) {
           const rt::Tracking wanted = choice(tracking, rt::Tracking::FrozenParameter);
           if (wanted == target.layout.tracking) return;
           rt::leaveFamily(target);
           if (target.variable && target.layout.tracking == rt::Tracking::Derived) target.variable->edge = {};
           target.layout.tracking = wanted;
         });
}

}  // namespace

void addTensorOps(Registry& ops) {
  addShapeOps(ops);
  addViewOps(ops);
  addElementOps(ops);
  addIdentityOps(ops);
}

}  // namespace taper::ir
