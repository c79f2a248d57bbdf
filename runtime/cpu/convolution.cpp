#include "runtime/cpu/convolution.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/parallel.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

using dense::Int;

constexpr Int kLargestStep = INT32_MAX;  // Keeps the arithmetic on sizes from overflowing.
constexpr Int kTallestDepthwiseWindow = 64;

bool hasChannelsLast(const Layout& layout) {
  const Dims strides = channelsLast(layout.dtype, layout.sizes).strides;
  for (Int dimension = 0; dimension < layout.rank(); ++dimension) {
    if (layout.sizes[dimension] != 1 && layout.strides[dimension] != strides[dimension]) return false;
  }
  return true;
}

// With the channels last, and zeros around it. The result's strides are regular even where a size is 1.
Ref<Tensor> padded(Tensor& input, const Dims& padding) {
  Dims sizes = input.layout.sizes;
  for (Int index = 0; index < padding.size(); ++index) sizes[index + 2] += 2 * padding[index];
  const Layout layout = channelsLast(DType::Float32, sizes);
  if (sizes == input.layout.sizes && hasChannelsLast(input.layout)) return input.view(sizes, layout.strides);
  Ref<Tensor> copy = Tensor::allocate(layout);
  Int shift = 0;
  for (Int index = 0; index < padding.size(); ++index) {
    const Int stride = layout.strides[index + 2];
    Dims margin = sizes;
    margin[index + 2] = padding[index];
    for (const Int start : {Int{0}, sizes[index + 2] - padding[index]})
      copyElements(Value::ofFloat(0), *copy->view(margin, layout.strides, start * stride));
    shift += padding[index] * stride;
  }
  copyElements(Value::ofObject(input), *copy->view(input.layout.sizes, layout.strides, shift));
  return copy;
}

// Replaces each offset by `count` of them, `step` apart.
void spread(std::vector<Int>& offsets, Int count, Int step) {
  const Int before = std::ssize(offsets);
  offsets.resize(before * count);
  for (Int index = before; index-- > 0;) {
    const Int base = offsets[index];
    for (Int each = 0; each < count; ++each) offsets[index * count + each] = base + each * step;
  }
}

// PyTorch takes the order of an image's dimensions from its strides, even where a size of 1 leaves it open.
bool prefersChannelsLast(const Layout& layout) {
  return layout.rank() > 3 && layout.strides[1] == 1 && layout.sizes[1] > 1 &&
         layout.strides[layout.rank() - 1] >= layout.sizes[1];
}

}  // namespace

Dims Sliding::outputSizes(const Dims& input, const Dims& weight) const {
  const Int rank = weight.size() - 2;
  if (rank < 1 || input.size() != weight.size() || stride.size() != rank || padding.size() != rank ||
      dilation.size() != rank)
    raise(ErrorKind::RuntimeError, "a weight of size {} cannot be convolved with an input of size {}", toString(weight),
          toString(input));
  if (groups <= 0 || weight[0] < groups || weight[0] % groups != 0)
    raise(ErrorKind::RuntimeError, "the output channels of a weight of size {} cannot be divided into {} groups",
          toString(weight), groups);
  if (input[1] != weight[1] * groups) {
    raise(ErrorKind::RuntimeError,
          "Given groups={}, weight of size {}, expected input{} to have {} channels, but got {} channels instead",
          groups, toString(weight), toString(input), weight[1] * groups, input[1]);
  }
  Dims sizes{input[0], weight[0]};
  for (Int index = 0; index < rank; ++index) {
    if (std::min({stride[index], dilation[index], weight[index + 2]}) <= 0 || padding[index] < 0 ||
        std::max({stride[index], dilation[index], padding[index], weight[index + 2]}) > kLargestStep)
      raise(ErrorKind::RuntimeError,
            "the kernel size, stride and dilation must be positive, and the padding not negative");
    const Int length = input[index + 2] + 2 * padding[index];
    const Int reach = (weight[index + 2] - 1) * dilation[index] + 1;
    if (length < reach)
      raise(ErrorKind::RuntimeError,
            "Kernel size ({}) can't be greater than the padded input size ({}) in dimension {}", reach, length,
            index + 2);
    sizes.append((length - reach) / stride[index] + 1);
  }
  return sizes;
}

Layout channelsLast(DType dtype, const Dims& sizes) {
  Dims order{0};
  while (order.size() < sizes.size() - 1) order.append(order.size() + 1);
  order.append(1);
  return Layout::dense(dtype, sizes, order);
}

Convolution::Convolution(Tensor& weight, Sliding sliding)
    : weightSizes_(weight.layout.sizes), sliding_(std::move(sliding)) {
  const Int outputs = weightSizes_[0];
  const Int depth = weight.layout.count() / outputs;
  const Ref<Tensor> rows = padded(weight, {});
  if (outputs == sliding_.groups && outputs > 1 && weightSizes_[1] == 1 && weight.rank() <= 4 &&
      (weight.rank() == 3 || weightSizes_[2] <= kTallestDepthwiseWindow)) {
    depthwise_ = contiguousAs(*rows->view({depth, outputs}, {1, depth}), DType::Float32);
    return;
  }
  const Int width = outputs / sliding_.groups;
  for (Int group = 0; group < sliding_.groups; ++group)
    groups_.emplace_back(dense::Matrix{rows->elements<float>() + group * width * depth, depth, width, 1, depth});
}

void Convolution::run(Tensor& input, const Tensor& out, const dense::Epilogue& epilogue) const {
  depthwise_ ? runDepthwise(input, out, epilogue) : runProducts(input, out, epilogue);
}

void Convolution::runProducts(Tensor& input, const Tensor& out, const dense::Epilogue& epilogue) const {
  const Ref<Tensor> source = padded(input, sliding_.padding);
  const Dims& strides = source->layout.strides;
  const Dims& sizes = out.layout.sizes;
  const Int last = out.rank() - 1;
  const Int pixels = out.layout.count() / sizes[1];
  dense::Rows rows{source->elements<float>(), pixels, weightSizes_[1], source->layout.sizes[1]};
  std::vector<Int> starts{0};
  std::vector<Int> runs{0};
  if (pixels != source->layout.count() / rows.stride || groups_.front().rows() != rows.depth) {
    // One row of a window is one run, unless something lies between its pixels.
    const bool joins = sliding_.groups == 1 && sliding_.dilation[last - 2] == 1;
    spread(starts, sizes[0], strides[0]);
    for (Int dimension = 2; dimension <= last; ++dimension) {
      spread(starts, sizes[dimension], strides[dimension] * sliding_.stride[dimension - 2]);
      if (dimension < last || !joins)
        spread(runs, weightSizes_[dimension], strides[dimension] * sliding_.dilation[dimension - 2]);
    }
    rows = {rows.data,   pixels,          rows.depth * (joins ? weightSizes_[last] : 1), 0, starts.data(),
            runs.data(), std::ssize(runs)};
  }
  const Int width = sizes[1] / sliding_.groups;
  const Int work = pixels * groups_.front().rows() * width;
  parallelFor(sliding_.groups, std::max<Int>(dense::kProductGrain / work, 4), [&](Int begin, Int end) {
    for (Int group = begin; group < end; ++group) {
      dense::Rows own = rows;
      own.data += group * weightSizes_[1];
      dense::multiply(own, groups_[group],
                      {out.elements<float>() + group * width, sizes[1], epilogue.at(0, group * width)});
    }
  });
}

void Convolution::runDepthwise(Tensor& input, const Tensor& out, const dense::Epilogue& epilogue) const {
  const Ref<Tensor> source = padded(input, {});
  const Int last = out.rank() - 1;
  const bool isImage = last == 3;
  const Int channels = weightSizes_[0];
  const Int inputHeight = isImage ? input.layout.sizes[2] : 1;
  const Int outputHeight = isImage ? out.layout.sizes[2] : 1;
  const dense::DepthwiseRow common{.windowHeight = isImage ? weightSizes_[2] : 1,
                                   .windowWidth = weightSizes_[last],
                                   .inputWidth = input.layout.sizes[last],
                                   .outputWidth = out.layout.sizes[last],
                                   .channels = channels,
                                   .stride = sliding_.stride[last - 2],
                                   .dilation = sliding_.dilation[last - 2],
                                   .padding = sliding_.padding[last - 2],
                                   .weights = depthwise_->elements<float>()};
  const std::vector<float> zeros(isImage ? common.inputWidth * channels : 0);
  const Int work = common.outputWidth * depthwise_->layout.count();
  parallelFor(out.layout.sizes[0] * outputHeight, dense::kProductGrain / 4 / work + 1, [&](Int begin, Int end) {
    std::array<const float*, kTallestDepthwiseWindow> inputs;
    dense::DepthwiseRow row = common;
    row.inputs = inputs.data();
    for (Int index = begin; index < end; ++index) {
      for (Int tap = 0; tap < row.windowHeight; ++tap) {
        const Int y =
            isImage ? index % outputHeight * sliding_.stride[0] + tap * sliding_.dilation[0] - sliding_.padding[0] : 0;
        inputs[tap] = y < 0 || y >= inputHeight ? zeros.data()
                                                : source->elements<float>() + (index / outputHeight * inputHeight + y) *
                                                                                  row.inputWidth * channels;
      }
      row.out = out.elements<float>() + index * row.outputWidth * channels;
      row.epilogue = epilogue.at(index * row.outputWidth, 0);
      dense::kernels().depthwise(row);
    }
  });
}

Ref<Tensor> convolve(Tensor& input, Tensor& weight, Tensor* bias, const Sliding& sliding) {
  const Dims sizes = sliding.outputSizes(input.layout.sizes, weight.layout.sizes);
  if (input.dtype() != DType::Float32 || weight.dtype() != DType::Float32 || (bias && bias->dtype() != DType::Float32))
    raise(ErrorKind::RuntimeError, "the input, the weight and the bias must all be float32");
  if (bias && !(bias->layout.sizes == Dims{sizes[1]}))
    raise(ErrorKind::RuntimeError, "expected a bias of size [{}], but got {}", sizes[1], toString(bias->layout.sizes));
  const Layout computed = channelsLast(DType::Float32, sizes);
  const bool keepsOrder = prefersChannelsLast(input.layout) || prefersChannelsLast(weight.layout);
  Ref<Tensor> result = Tensor::result(keepsOrder ? computed : Layout::contiguous(DType::Float32, sizes));
  if (result->isAbstract() || computed.count() == 0) return result;
  if (input.layout.count() == 0) raise(ErrorKind::RuntimeError, "only the batch of a convolution may be empty");
  const Ref<Tensor> out = hasChannelsLast(result->layout) ? result : Tensor::allocate(computed);
  const Ref<Tensor> adjacent = bias ? contiguousAs(*bias, DType::Float32) : Ref<Tensor>();
  Convolution(weight, sliding).run(input, *out, {bias ? adjacent->elements<float>() : nullptr});
  if (out.get() != result.get()) copyElements(out, *result);
  tensorWork += computed.count() + weight.layout.count();
  return result;
}

}  // namespace taper::rt
