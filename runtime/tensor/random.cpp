#include "runtime/tensor/random.h"

#include <numbers>

#include "runtime/error.h"

namespace taper::rt {
namespace {

// PyTorch makes normal numbers in batches of this many, when a tensor has at least one batch.
constexpr std::int64_t kBatch = 16;

Ref<Tensor> allocateFloats(const Layout& layout) {
  const DType dtype = layout.dtype;
  if (!isFloating(dtype))
    raise(ErrorKind::NotImplementedError, "random floats are not implemented for {}", nameOf(dtype));
  return Tensor::allocate(layout);
}

// Box and Muller's transform, pairing each number of the first half with one of the second.
template <typename T>
void uniformToNormal(std::array<T, kBatch>& batch) {
  for (std::size_t index = 0; index < kBatch / 2; ++index) {
    const T radius = std::sqrt(-2 * std::log(1 - batch[index]));
    const T angle = 2 * std::numbers::pi_v<T> * batch[index + kBatch / 2];
    batch[index] = radius * std::cos(angle);
    batch[index + kBatch / 2] = radius * std::sin(angle);
  }
}

}  // namespace

RandomStream& RandomStream::current() {
  thread_local RandomStream stream(std::random_device{}());
  return stream;
}

std::uint64_t RandomStream::next64() {
  const std::uint64_t high = engine_();
  return high << 32U | engine_();
}

double RandomStream::nextUniform(DType dtype) {
  if (dtype == DType::Float64) return static_cast<double>(next64() & ((std::uint64_t{1} << 53U) - 1)) * 0x1p-53;
  return static_cast<double>(engine_() & 0xFFFFFFU) * 0x1p-24;
}

double RandomStream::nextNormal() {
  if (const std::optional<double> spare = std::exchange(spareNormal_, std::nullopt)) return *spare;
  const double angle = 2 * std::numbers::pi * nextUniform(DType::Float64);
  const double radius = std::sqrt(-2 * std::log1p(-nextUniform(DType::Float64)));
  spareNormal_ = radius * std::sin(angle);
  return radius * std::cos(angle);
}

Ref<Tensor> RandomStream::uniform(const Layout& layout) {
  const DType dtype = layout.dtype;
  Ref<Tensor> tensor = allocateFloats(layout);
  withElementType(dtype, [&]<typename T>(T) {
    for (T& element : std::span(reinterpret_cast<T*>(tensor->data()), tensor->layout.count())) {
      element = convert<T>(nextUniform(dtype));
      if (convert<double>(element) == 1) element = {};  // A 16-bit float can round up to the open end.
    }
  });
  return tensor;
}

Ref<Tensor> RandomStream::normal(const Layout& layout) {
  const DType dtype = layout.dtype;
  Ref<Tensor> tensor = allocateFloats(layout);
  const std::int64_t count = tensor->layout.count();
  withElementType(dtype, [&]<typename T>(T) {
    T* elements = reinterpret_cast<T*>(tensor->data());
    if (count < kBatch || !layout.isContiguous())
      return std::generate(elements, elements + count, [&] { return convert<T>(nextNormal()); });
    for (std::int64_t start = 0; start < count; start += kBatch) {
      // After a partial batch the last sixteen are made afresh. For the wider types its numbers are drawn and dropped.
      for (std::int64_t left = count - start; sizeof(T) > 2 && left < kBatch && left > 0; --left) nextUniform(dtype);
      std::array<std::conditional_t<std::is_same_v<T, double>, double, float>, kBatch> batch;
      std::ranges::generate(batch, [&] { return nextUniform(dtype); });
      uniformToNormal(batch);
      std::ranges::transform(batch, elements + std::min(start, count - kBatch), [](auto x) { return convert<T>(x); });
    }
  });
  return tensor;
}

Ref<Tensor> RandomStream::integers(const Dims& sizes, std::int64_t low, std::int64_t high) {
  if (low >= high)
    raise(ErrorKind::RuntimeError, "random_ expects 'from' to be less than 'to', but got from={} >= to={}", low, high);
  Ref<Tensor> tensor = Tensor::allocate(Layout::contiguous(DType::Int64, sizes));
  const std::uint64_t range = static_cast<std::uint64_t>(high) - low;
  for (std::int64_t& element : std::span(reinterpret_cast<std::int64_t*>(tensor->data()), tensor->layout.count())) {
    element = static_cast<std::int64_t>((range >= 1U << 28U ? next64() : engine_()) % range + low);
  }
  return tensor;
}

}  // namespace taper::rt
