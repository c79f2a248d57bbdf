#include "runtime/cpu/convolution.h"

#include <cmath>

#include "runtime/cpu/blocks.h"
#include "runtime/cpu/matmul.h"
#include "runtime/cpu/parallel.h"
#include "runtime/cuda/products.h"
#include "runtime/error.h"

namespace taper::rt {
namespace {

using dense::Int;

constexpr Int kLargestStep = INT32_MAX;  // Keeps the arithmetic on sizes from overflowing.

constexpr Int kPackingGrain = 32768;

// The fewest channels at which Winograd's transforms repay their cost, which is about this many multiplications for
// each element transformed. Reading an element of the filters from memory takes as long as kFilterCost.
constexpr Int kFewestTiledChannels = 16;
constexpr Int kTransformCost = 20;
constexpr Int kFilterCost = 14;

// Transformed filters take two to four times the memory, which a narrow win does not repay.
constexpr double kLeastGain = 1.2;

bool isDepthwise(const Dims& weight, const Sliding& sliding) {
  return weight[0] == sliding.groups && weight[0] > 1 && weight[1] == 1 &&
         (weight.size() == 3 || (weight.size() == 4 && weight[2] <= dense::Separable::kTallestWindow));
}

bool suitsTiles(const Dims& weight, const Sliding& sliding) {
  return weight.size() == 4 && weight[2] == 3 && weight[3] == 3 && sliding.groups == 1 &&
         sliding.stride == Dims{1, 1} && sliding.dilation == Dims{1, 1};
}

// Such filters count, as those on a partial convolution's mask do, and a program may test their sums for equality.
bool areCounting(std::span<const float> filters) {
  return std::ranges::all_of(filters, [](float tap) { return tap == std::trunc(tap); }) &&
         std::ranges::any_of(filters, [](float tap) { return tap != 0; });
}

// With the channels last, and zeros around it. The result's strides are regular even where a size is 1.
Ref<Tensor> padded(Tensor& input, const Dims& padding) {
  Dims sizes = input.layout.sizes;
  for (Int index = 0; index < padding.size(); ++index) sizes[index + 2] += 2 * padding[index];
  const Layout layout = channelsLast(DType::Float32, sizes);
  if (input.layout.liesLike(layout)) return input.view(sizes, layout.strides);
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

Convolution::Convolution(const Dims& weightSizes, const Sliding& sliding, Method method)
    : weightSizes_(weightSizes), sliding_(sliding), method_(method) {
  if (weightSizes.size() < 3 || checkedCount(weightSizes) == 0 || sliding.groups <= 0 ||
      weightSizes[0] % sliding.groups != 0 || (method == Method::Depthwise && !isDepthwise(weightSizes, sliding)) ||
      (usesTiles() && !suitsTiles(weightSizes, sliding)))
    raise(ErrorKind::RuntimeError, "a weight of size {} cannot be convolved in this way", toString(weightSizes));
  depth_ = checkedCount(weightSizes) / weightSizes[0];
  width_ = weightSizes[0] / sliding.groups;
}

Convolution::Method Convolution::plainMethod(const Dims& weightSizes, const Sliding& sliding) {
  return isDepthwise(weightSizes, sliding) ? Method::Depthwise : Method::Products;
}

Convolution::Method Convolution::bestMethod(const Dims& weightSizes, const Sliding& sliding, const Dims& outputSizes) {
  if (!suitsTiles(weightSizes, sliding) || std::min(weightSizes[0], weightSizes[1]) < kFewestTiledChannels)
    return plainMethod(weightSizes, sliding);
  // For one pair of an input and an output channel.
  const auto costOf = [&](Int tile) {
    const auto tiles = static_cast<double>(outputSizes[0] * dense::piecesOf(outputSizes[2], tile) *
                                           dense::piecesOf(outputSizes[3], tile));
    const double transforms =
        tile == 1
            ? 0
            : kTransformCost * (1.0 / static_cast<double>(weightSizes[0]) + 1.0 / static_cast<double>(weightSizes[1]));
    return static_cast<double>((tile + 2) * (tile + 2)) * (tiles + kFilterCost + tiles * transforms);
  };
  if (costOf(1) <= kLeastGain * std::min(costOf(2), costOf(4))) return Method::Products;
  return costOf(2) <= costOf(4) ? Method::SmallTiles : Method::LargeTiles;
}

Int Convolution::packedCount() const {
  if (usesTiles()) return winograd().packedCount();
  return sliding_.groups * (method_ == Method::Depthwise ? depth_ : dense::PackedMatrix::countFor(depth_, width_));
}

Ref<Tensor> Convolution::pack(Tensor& weight) const {
  if (weight.dtype() != DType::Float32) raise(ErrorKind::RuntimeError, "only float32 weights can be packed");
  Ref<Tensor> packed = Tensor::result(Layout::contiguous(DType::Float32, {packedCount()}));
  if (packed->isAbstract()) return packed;
  const bool hasTapsFirst = weight.layout.liesLike(channelsLast(DType::Float32, weightSizes_));
  const Ref<Tensor> source = hasTapsFirst ? Ref<Tensor>(weight) : contiguousAs(weight, DType::Float32);
  const Int inputs = hasTapsFirst ? depth_ : weightSizes_[1];
  const dense::Filters filters{source->elements<float>(), inputs, depth_ / inputs};
  auto* to = packed->elements<float>();
  if (usesTiles() && areCounting({filters.data, static_cast<std::size_t>(weight.layout.count())}))
    raise(ErrorKind::FloatingPointError, "Winograd's method would round sums of whole numbers");
  if (usesTiles()) winograd().pack(filters, to);
  if (method_ == Method::Depthwise)
    dense::kernels().transpose(filters.data, depth_, sliding_.groups, depth_, to, sliding_.groups);
  if (method_ != Method::Products) return packed;
  const dense::Panels panels(width_);
  parallelFor(sliding_.groups * panels.count(), dense::piecesOf(kPackingGrain, depth_ * panels.stride(0)),
              [&](Int begin, Int end) {
                for (Int index = begin; index < end; ++index) {
                  const Int group = index / panels.count();
                  const Int panel = index % panels.count();
                  dense::Filters own = filters;
                  own.data += group * width_ * depth_;
                  own.packPanel(
                      panels, panel,
                      to + group * dense::PackedMatrix::countFor(depth_, width_) + panels.start(panel) * depth_);
                }
              });
  return packed;
}

Ref<Tensor> Convolution::apply(Tensor& input, const Tensor& packed, Finish finish) const {
  const Layout layout = channelsLast(DType::Float32, sliding_.outputSizes(input.layout.sizes, weightSizes_));
  if (input.dtype() != DType::Float32 || input.layout.count() == 0)
    raise(ErrorKind::RuntimeError, "the input must be float32, and only the batch of a convolution may be empty");
  requirePacked(packed, packedCount());
  Ref<Tensor> out = Tensor::result(layout);
  const dense::Epilogue epilogue = finish.prepare(layout, weightSizes_[0]);
  const auto run = usesTiles()                    ? &Convolution::runTiles
                   : method_ == Method::Depthwise ? &Convolution::runDepthwise
                                                  : &Convolution::runProducts;
  if (!out->isAbstract()) (this->*run)(input, packed.elements<float>(), *out, epilogue);
  return out;
}

void Convolution::runTiles(Tensor& input, const float* packed, const Tensor& out,
                           const dense::Epilogue& epilogue) const {
  const Ref<Tensor> source = padded(input, {});
  const Dims& sizes = input.layout.sizes;
  const dense::Images images{source->elements<float>(), sizes[0],           sizes[2], sizes[3],
                             sliding_.padding[0],       sliding_.padding[1]};
  if (!winograd().convolve(images, packed, {out.elements<float>(), weightSizes_[0], epilogue}))
    raise(ErrorKind::FloatingPointError, "the range of the input is too wide for Winograd's method");
}

void Convolution::runProducts(Tensor& input, const float* packed, const Tensor& out,
                              const dense::Epilogue& epilogue) const {
  const Ref<Tensor> source = padded(input, sliding_.padding);
  const Dims& strides = source->layout.strides;
  const Dims& sizes = out.layout.sizes;
  const Int last = out.rank() - 1;
  const Int pixels = out.layout.count() / sizes[1];
  dense::Rows rows{source->elements<float>(), pixels, weightSizes_[1], source->layout.sizes[1]};
  std::vector<Int> starts{0};
  std::vector<Int> runs{0};
  if (pixels != source->layout.count() / rows.stride || depth_ != rows.depth) {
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
  const Int work = pixels * depth_ * width_;
  parallelFor(sliding_.groups, std::max<Int>(dense::kProductGrain / work, 4), [&](Int begin, Int end) {
    for (Int group = begin; group < end; ++group) {
      dense::Rows own = rows;
      own.data += group * weightSizes_[1];
      const dense::PackedMatrix filters(packed + group * dense::PackedMatrix::countFor(depth_, width_), depth_, width_);
      dense::multiply(own, filters, {out.elements<float>() + group * width_, sizes[1], epilogue.at(0, group * width_)});
    }
  });
}

dense::Separable Convolution::separable(const Dims& inputSizes, const float* packed,
                                        const dense::Epilogue& epilogue) const {
  const Dims sizes = sliding_.outputSizes(inputSizes, weightSizes_);
  const Int last = sizes.size() - 1;
  const bool isImage = last == 3;
  return {.row = {.windowHeight = isImage ? weightSizes_[2] : 1,
                  .windowWidth = weightSizes_[last],
                  .inputWidth = inputSizes[last],
                  .outputWidth = sizes[last],
                  .channels = weightSizes_[0],
                  .stride = sliding_.stride[last - 2],
                  .dilation = sliding_.dilation[last - 2],
                  .padding = sliding_.padding[last - 2],
                  .weights = packed,
                  .epilogue = epilogue},
          .images = sizes[0],
          .inputHeight = isImage ? inputSizes[2] : 1,
          .outputHeight = isImage ? sizes[2] : 1,
          .stride = sliding_.stride[0],
          .dilation = sliding_.dilation[0],
          .padding = isImage ? sliding_.padding[0] : 0};
}

void Convolution::runDepthwise(Tensor& input, const float* packed, const Tensor& out,
                               const dense::Epilogue& epilogue) const {
  separable(input.layout.sizes, packed, epilogue).convolve(padded(input, {})->elements<float>(), out.elements<float>());
}

Ref<Tensor> Convolution::applyBetween(Tensor& input, Stage before, Stage own, Stage after) const {
  const bool hasEarlyAddend = before.finish.addend || (own.finish.addend && after.packed);
  if (method_ != Method::Depthwise || input.rank() != 4 || input.dtype() != DType::Float32 ||
      input.layout.count() == 0 || !own.packed || hasEarlyAddend || !(sliding_.dilation == Dims{1, 1}))
    raise(ErrorKind::RuntimeError, "these convolutions cannot run together");
  const Int channels = weightSizes_[0];
  Dims sizes = input.layout.sizes;
  const auto pointwise = [&](Stage& stage) -> std::optional<dense::Pointwise> {
    if (!stage.packed) return std::nullopt;
    const Int depth = std::exchange(sizes[1], stage.channels);
    requirePacked(*stage.packed, checkedCount({depth, dense::wholeVectors(stage.channels)}));
    return dense::Pointwise{{stage.packed->elements<float>(), depth, stage.channels},
                            stage.finish.prepare(channelsLast(DType::Float32, sizes), stage.channels)};
  };
  const std::optional<dense::Pointwise> first = pointwise(before);
  const Dims widened = std::exchange(sizes, sliding_.outputSizes(sizes, weightSizes_));
  requirePacked(*own.packed, packedCount());
  dense::Separable job = separable(widened, own.packed->elements<float>(),
                                   own.finish.prepare(channelsLast(DType::Float32, sizes), channels));
  job.before = first;
  job.after = pointwise(after);
  Ref<Tensor> out = Tensor::result(channelsLast(DType::Float32, sizes));
  if (!out->isAbstract()) job.convolve(padded(input, {})->elements<float>(), out->elements<float>());
  return out;
}

Ref<Tensor> convolve(Tensor& input, Tensor& weight, Tensor* bias, const Sliding& sliding) {
  const Dims sizes = sliding.outputSizes(input.layout.sizes, weight.layout.sizes);
  const DType dtype = input.isOnGpu() && isFloating(input.dtype()) ? input.dtype() : DType::Float32;
  if (input.dtype() != dtype || weight.dtype() != dtype || (bias && bias->dtype() != dtype))
    raise(ErrorKind::RuntimeError, "the input, the weight and the bias must all be {}", nameOf(dtype));
  if (bias && !(bias->layout.sizes == Dims{sizes[1]}))
    raise(ErrorKind::RuntimeError, "expected a bias of size [{}], but got {}", sizes[1], toString(bias->layout.sizes));
  const Layout computed = channelsLast(dtype, sizes);
  const bool keepsOrder = prefersChannelsLast(input.layout) || prefersChannelsLast(weight.layout);
  const Layout wanted = keepsOrder ? computed : Layout::contiguous(dtype, sizes);
  if (AbstractScope::isActive() || computed.count() == 0) return Tensor::result(wanted);
  if (input.isOnGpu()) {
    Ref<Tensor> result = Tensor::result(wanted);
    cuda::convolve(input, weight, bias, sliding, keepsOrder, *result);
    return result;
  }
  const Convolution convolution(weight.layout.sizes, sliding, Convolution::plainMethod(weight.layout.sizes, sliding));
  Ref<Tensor> out = convolution.apply(input, *convolution.pack(weight), {bias ? Ref<Tensor>(*bias) : Ref<Tensor>()});
  tensorWork += computed.count() + weight.layout.count();
  if (wanted.strides == computed.strides) return out;
  if (wanted.liesLike(computed)) return Tensor::on(out->storage, wanted);
  Ref<Tensor> result = Tensor::result(wanted);
  copyElements(out, *result);
  return result;
}

}  // namespace taper::rt
