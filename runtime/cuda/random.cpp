#include "runtime/cuda/random.h"

#include "runtime/cpu/ordering.h"
#include "runtime/cuda/elementwise.h"
#include "runtime/cuda/programs.h"

namespace taper::rt::cuda {
namespace {

void draw(std::string_view kernel, const Tensor& target, RandomStream::OnGpu& stream, RandomArguments arguments) {
  arguments.walk = walkOver<1>(target.layout.sizes, {target.layout.strides});
  arguments.output = target.address();
  arguments.outputType = static_cast<int>(target.dtype());
  arguments.seed = stream.seed;
  arguments.draw = stream.draws++;
  Program::of("random.cu", alias("Real", target.dtype() == DType::Float64 ? DType::Float64 : DType::Float32))
      .launch(kernel, gridFor(arguments.walk.count), arguments);
}

}  // namespace

void drawUniform(const Tensor& target, RandomStream::OnGpu& stream, double low, double high) {
  draw("uniform", target, stream, {.shift = low, .scale = high - low});
}

void drawNormal(const Tensor& target, RandomStream::OnGpu& stream, double mean, double deviation) {
  draw("normal", target, stream, {.shift = mean, .scale = deviation});
}

void drawIntegers(const Tensor& target, RandomStream::OnGpu& stream, std::uint64_t low, std::uint64_t range) {
  draw("integers", target, stream, {.low = low, .range = range});
}

void drawPermutation(const Tensor& target, RandomStream::OnGpu& stream) {
  const Ref<Tensor> keys = scratch(DType::Int64, target.layout.sizes);
  drawIntegers(*keys, stream, 0, 0);
  copy(sortedPositions(*keys, false), target);
}

}  // namespace taper::rt::cuda
