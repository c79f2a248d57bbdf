#include "runtime/tensor/tensor.h"

#include "runtime/error.h"

namespace taper::rt {
namespace {

thread_local bool computesNothing = false;

}  // namespace

Ref<Tensor> Tensor::allocate(const Layout& layout) {
  return Ref<Tensor>::adopt(new Tensor(layout, Storage::allocate(layout.count() * sizeOf(layout.dtype)), 0));
}

Ref<Tensor> Tensor::abstract(const Layout& layout) {
  return Ref<Tensor>::adopt(new Tensor(layout, Storage::placeholder(), 0));
}

Ref<Tensor> Tensor::result(const Layout& layout) { return computesNothing ? abstract(layout) : allocate(layout); }

Ref<Tensor> Tensor::view(Dims sizes, Dims strides, std::int64_t shift) const {
  return Ref<Tensor>::adopt(new Tensor({dtype(), std::move(sizes), std::move(strides)}, storage, offset + shift));
}

void Tensor::raiseAbstract() {
  raise(ErrorKind::RuntimeError, "the elements of a tensor are not known until the program runs");
}

AbstractScope::AbstractScope() : outer_(std::exchange(computesNothing, true)) {}

AbstractScope::~AbstractScope() { computesNothing = outer_; }

Value item(const Tensor& tensor) {
  if (tensor.layout.count() != 1) {
    raise(ErrorKind::RuntimeError, "a Tensor with {} elements cannot be converted to Scalar", tensor.layout.count());
  }
  return loadElement(tensor.data(), tensor.dtype());
}

}  // namespace taper::rt
