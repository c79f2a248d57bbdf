#include "runtime/cpu/finish.h"

#include "runtime/cpu/blocks.h"
#include "runtime/error.h"

namespace taper::rt {

dense::Epilogue Finish::prepare(const Layout& sums, std::int64_t channels) {
  if (bias && (bias->dtype() != DType::Float32 || bias->layout.count() != channels))
    raise(ErrorKind::RuntimeError, "expected a float32 bias of size [{}], but got {}", channels,
          toString(bias->layout.sizes));
  if (addend && (addend->dtype() != DType::Float32 || !(addend->layout.sizes == sums.sizes)))
    raise(ErrorKind::RuntimeError, "expected a float32 addend of size {}", toString(sums.sizes));
  if (AbstractScope::isActive()) return {};
  if (bias) bias = contiguousAs(*bias, DType::Float32);
  if (addend) addend = laidOutAs(*addend, sums);
  return {bias ? bias->elements<float>() : nullptr, addend ? addend->elements<float>() : nullptr, channels, low, high};
}

Ref<Tensor> laidOutAs(Tensor& tensor, const Layout& layout) {
  if (tensor.layout.liesLike(layout)) return Ref<Tensor>(tensor);
  Ref<Tensor> copy = Tensor::allocate(layout);
  copyElements(Value::ofObject(tensor), *copy);
  return copy;
}

}  // namespace taper::rt
