#include "runtime/cuda/products.h"

#include "runtime/cuda/elementwise.h"
#include "runtime/cuda/programs.h"
#include "runtime/error.h"
#include "runtime/tensor/views.h"

namespace taper::rt::cuda {
namespace {

using Int = std::int64_t;

constexpr std::size_t kBlasWorkspace = std::size_t{32} << 20U;  // What NVIDIA advises for its largest devices.
constexpr std::size_t kMostPlans = 1024;
constexpr std::uintptr_t kVectorBytes = 16;

Ref<Tensor> copied(const Ref<Tensor>& tensor, const Layout& layout) {
  Ref<Tensor> result = Tensor::allocate(layout.on(Device::Cuda));
  copy(tensor, *result);
  return result;
}

// Of a tensor of three dimensions, if cuBLAS can read it where it lies.
std::optional<Blas::Matrices> matricesIn(const Tensor& tensor) {
  const Dims& sizes = tensor.layout.sizes;
  const Dims& strides = tensor.layout.strides;
  for (const auto [outer, inner] : {std::pair(1, 2), std::pair(2, 1)}) {
    const Int leading = sizes[outer] == 1 ? sizes[inner] : strides[outer];
    if ((sizes[inner] == 1 || strides[inner] == 1) && leading >= sizes[inner])
      return Blas::Matrices{tensor.address(), inner == 2, leading, sizes[0] == 1 ? 0 : strides[0]};
  }
  return std::nullopt;
}

// A tensor as one batch of matrices, which is a copy if it has to be.
class Operand {
 public:
  Operand(const Ref<Tensor>& given, const Dims& sizes) : tensor_(tryView(*given, sizes)) {
    std::optional<Blas::Matrices> found = tensor_ ? matricesIn(*tensor_) : std::nullopt;
    if (!found) tensor_ = copied(given, Layout::contiguous(given->dtype(), given->layout.sizes));
    matrices = found.value_or(Blas::Matrices{tensor_->address(), true, sizes[2], sizes[1] * sizes[2]});
  }

  Blas::Matrices matrices;

 private:
  Ref<Tensor> tensor_;
};

// cuDNN has no convolution over one dimension, so that gets a second of size 1 before it.
Layout layoutFor(DType dtype, Dims sizes, bool hasChannelsLast) {
  if (sizes.size() == 3) sizes.insert(2, 1);
  return hasChannelsLast ? channelsLast(dtype, sizes) : Layout::contiguous(dtype, sizes);
}

// Some of cuDNN's kernels read whole vectors.
Ref<Tensor> arranged(Tensor& tensor, const Layout& layout) {
  const Ref<Tensor> given = tensor.rank() == 3 ? unsqueeze(tensor, 2) : Ref<Tensor>(tensor);
  const bool isReady =
      given->layout.liesLike(layout) && std::bit_cast<std::uintptr_t>(given->address()) % kVectorBytes == 0;
  return isReady ? given : copied(given, layout);
}

std::shared_ptr<Dnn::Plan> planFor(const Dnn::Shape& shape) {
  static std::mutex mutex;
  static auto& plans = *new std::map<std::vector<Int>, std::shared_ptr<Dnn::Plan>>;
  std::vector<Int> key{static_cast<Int>(shape.input.dtype), shape.groups, shape.hasChannelsLast ? 1 : 0};
  for (const Dims* numbers : {&shape.input.sizes, &shape.weight.sizes, &shape.stride, &shape.padding, &shape.dilation})
    key.insert(key.end(), numbers->begin(), numbers->end());
  const std::scoped_lock lock(mutex);
  if (const auto known = plans.find(key); known != plans.end()) return known->second;
  if (plans.size() == kMostPlans) plans.clear();
  return plans.emplace(key, Dnn::get().plan(shape)).first->second;
}

}  // namespace

void multiply(Tensor& left, Tensor& right, const Tensor& out) {
  const Int depth = left.layout.sizes[left.rank() - 1];
  if (out.layout.count() == 0 || depth == 0) return copy(Value::ofInt(0), out);
  const Int columns = out.layout.sizes[out.rank() - 1];
  // Matrices with the same right side are one taller matrix.
  const bool sharesRight = right.layout.count() == depth * columns;
  const Int rows = sharesRight ? out.layout.count() / columns : out.layout.sizes[out.rank() - 2];
  const Int batch = out.layout.count() / (rows * columns);
  const auto stretched = [&](Tensor& side) {
    Dims sizes = out.layout.sizes;
    std::copy_n(side.layout.sizes.end() - 2, 2, sizes.end() - 2);
    return sharesRight ? Ref<Tensor>(side) : expand(side, sizes);
  };
  const Operand a(stretched(left), {batch, rows, depth});
  const Operand b(stretched(right), {batch, depth, columns});
  static const auto& workspace = *new std::shared_ptr<void>(allocate(kBlasWorkspace));
  Blas::get().multiply(beginWork(), {out.dtype(), batch, rows, depth, columns, a.matrices, b.matrices, out.address()},
                       {static_cast<std::byte*>(workspace.get()), kBlasWorkspace});
}

void convolve(Tensor& input, Tensor& weight, Tensor* bias, const Sliding& sliding, bool hasChannelsLast,
              const Tensor& out) {
  if (out.rank() > 5) raise(ErrorKind::RuntimeError, "cuDNN convolves over at most three dimensions");
  const bool isEmpty = input.layout.count() == 0 || weight.layout.count() == 0;
  if (bias) {
    Dims strides = Dims::filled(out.rank(), 0);
    strides[1] = bias->layout.strides[0];
    copy(bias->view(out.layout.sizes, strides), out);
  } else if (isEmpty) {
    copy(Value::ofInt(0), out);
  }
  if (isEmpty) return;
  const auto layoutOf = [&](const Tensor& tensor) {
    return layoutFor(out.dtype(), tensor.layout.sizes, hasChannelsLast);
  };
  Dnn::Shape shape{layoutOf(input), layoutOf(weight), layoutOf(out),    hasChannelsLast,
                   sliding.stride,  sliding.padding,  sliding.dilation, sliding.groups};
  if (out.rank() == 3) shape.stride.insert(0, 1), shape.padding.insert(0, 0), shape.dilation.insert(0, 1);
  const std::shared_ptr<Dnn::Plan> plan = planFor(shape);
  const Ref<Tensor> x = arranged(input, shape.input);
  const Ref<Tensor> w = arranged(weight, shape.weight);
  const std::shared_ptr<void> workspace = allocate(plan->workspaceBytes());
  plan->run(beginWork(), x->address(), w->address(), out.address(), bias != nullptr, workspace.get());
}

}  // namespace taper::rt::cuda
