#include "runtime/tensor/tensor.h"

#include "runtime/cuda/stream.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/tensor/tape.h"

namespace taper::rt {
namespace {

thread_local const AbstractScope* abstractScope = nullptr;
thread_local Tensor* offered = nullptr;

bool isTracked(const Value& value) {
  if (value.is(Tag::Tuple)) return std::ranges::any_of(value.as<Tuple>().items(), isTracked);
  return value.is(Tag::Tensor) && requiresGradient(value.as<Tensor>().layout.tracking);
}

void markDerived(const Value& value) {
  if (value.is(Tag::Tuple)) std::ranges::for_each(value.as<Tuple>().items(), markDerived);
  if (value.is(Tag::Tensor) && isInexact(value.as<Tensor>().dtype()))
    value.as<Tensor>().layout.tracking = Tracking::Derived;
}

}  // namespace

Ref<Tensor> Tensor::allocate(const Layout& layout) {
  return Ref<Tensor>::adopt(new Tensor(layout, Storage::allocate(layout.bytes(), layout.device), 0));
}

Ref<Tensor> Tensor::abstract(const Layout& layout) {
  const DeviceScope noted(layout.device);
  return Ref<Tensor>::adopt(new Tensor(layout, Storage::placeholder(), 0));
}

Ref<Tensor> Tensor::on(Storage storage, const Layout& layout, std::int64_t offset) {
  return Ref<Tensor>::adopt(new Tensor(layout, std::move(storage), offset));
}

Ref<Tensor> Tensor::result(const Layout& layout) {
  if (layout.device != DeviceScope::current()) return result(layout.on(DeviceScope::current()));
  if (offered && offered->layout.hasShapeOf(layout)) return Ref<Tensor>(*std::exchange(offered, nullptr));
  return abstractScope ? abstract(layout) : allocate(layout);
}

void Tensor::offer(Tensor* destination) { offered = destination; }

Ref<Tensor> Tensor::view(Dims sizes, Dims strides, std::int64_t shift) const {
  // Nothing else bounds the offset of a tensor with no elements, whose address must not overflow.
  constexpr std::int64_t kFarthest = std::int64_t{1} << 58U;
  if (shift > kFarthest - offset) raise(ErrorKind::RuntimeError, "the storage offset is too large");
  // As in PyTorch, a view that is made with gradients off still requires one, though it has no history.
  const Tracking tracking = !requiresGradient(layout.tracking) ? Tracking::None
                            : mode.tracksGradients             ? Tracking::Derived
                                                               : Tracking::Leaf;
  return Ref<Tensor>::adopt(
      new Tensor({dtype(), std::move(sizes), std::move(strides), tracking, layout.device}, storage, offset + shift));
}

void Tensor::become(const Tensor& other) {
  leaveFamily(*this);
  layout = {other.dtype(), other.layout.sizes, other.layout.strides, layout.tracking, other.layout.device};
  storage = other.storage;
  offset = other.offset;
}

void Tensor::raiseAbstract() {
  raise(ErrorKind::RuntimeError, "the elements of a tensor are not known until the program runs");
}

void Tensor::raiseOnGpu() const {
  if (isAbstract()) raiseAbstract();
  raise(ErrorKind::RuntimeError, "this needs a tensor on the CPU, but got one on {}; call cpu() first",
        nameOf(layout.device));
}

AbstractScope::AbstractScope(Printing printing) : outer_(std::exchange(abstractScope, this)), printing_(printing) {}

bool AbstractScope::isActive() { return abstractScope != nullptr; }

bool AbstractScope::refusesPrinting() { return abstractScope && abstractScope->printing_ == Printing::Raises; }

AbstractScope::~AbstractScope() { abstractScope = outer_; }

void inheritTracking(std::span<const Value> operands, const Value& result) {
  if (mode.tracksGradients && std::ranges::any_of(operands, isTracked)) markDerived(result);
}

void beginWrite(Tensor& target, const Value& values) {
  if (values.is(Tag::Tensor) && target.layout.overlapsItself())
    raise(ErrorKind::RuntimeError, "more than one element of the written-to tensor refers to a single memory location");
  const Tracking tracking = target.layout.tracking;
  if (mode.tracksGradients && (tracking == Tracking::Leaf || tracking == Tracking::Parameter))
    raise(ErrorKind::RuntimeError, "a leaf Variable that requires grad is being used in an in-place operation.");
  if (tracking == Tracking::None) inheritTracking({&values, 1}, Value::ofObject(target));
  target.storage.noteWrite();
  const Variable* base = target.variable && target.variable->base ? target.variable->base->variable : target.variable;
  if (!base || !base->hidesWrites) target.storage.advanceVersion();
}

bool overlapPartly(const Tensor& a, const Tensor& b) {
  if (a.storage.identity() != b.storage.identity() || !a.layout.isDense() || !b.layout.isDense()) return false;
  const auto begin = [](const Tensor& tensor) { return tensor.offset * sizeOf(tensor.dtype()); };
  const auto end = [](const Tensor& tensor) {
    return (tensor.offset + tensor.layout.count()) * sizeOf(tensor.dtype());
  };
  if (a.layout.count() == 0 || b.layout.count() == 0) return false;
  if (begin(a) == begin(b) && end(a) == end(b)) return !(a.layout.strides == b.layout.strides);
  return begin(a) < end(b) && begin(b) < end(a);
}

Value item(const Tensor& tensor) {
  if (tensor.layout.count() != 1) {
    raise(ErrorKind::RuntimeError, "a Tensor with {} elements cannot be converted to Scalar", tensor.layout.count());
  }
  if (!tensor.isOnGpu()) return loadElement(tensor.data(), tensor.dtype());
  Complex<double> element{};
  cuda::transfer(&element, Device::Cpu, tensor.address(), tensor.layout.device, sizeOf(tensor.dtype()));
  return loadElement(reinterpret_cast<const std::byte*>(&element), tensor.dtype());
}

}  // namespace taper::rt
