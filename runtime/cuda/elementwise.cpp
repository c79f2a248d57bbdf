#include "runtime/cuda/elementwise.h"

#include "runtime/cpu/blocks.h"
#include "runtime/cuda/programs.h"
#include "runtime/error.h"

namespace taper::rt::cuda {
namespace {

constexpr Long kBusyThreads = 1 << 16;  // So many keep any device busy.
constexpr Long kTermsPerThread = 8;
constexpr Long kMostShares = 1024;

// A number, or the one element of a tensor on the host, as a tensor of this dtype on the host.
Ref<Tensor> elementOf(const Value& source, DType dtype) {
  Ref<Tensor> element =
      Tensor::allocate(Layout::contiguous(dtype, source.isNumber() ? Dims() : source.as<Tensor>().layout.sizes));
  copyElements(source, *element);
  return element;
}

Program& copier(DType from, DType to) {
  if (from == to) from = to = sameSizeAs(to);
  return Program::of("copy.cu", alias("From", from) + alias("To", to));
}

Program& folder(const Formula& formula) {
  return Program::of("fold.cu", alias("Compute", formula.compute).append(formula.source));
}

bool hasSameBytes(const Layout& a, const Layout& b) { return a.dtype == b.dtype && a.liesLike(b) && a.isDense(); }

void fill(const Tensor& element, const Tensor& output) {
  CopyArguments arguments{walkOver<2>(output.layout.sizes, {output.layout.strides, output.layout.strides}),
                          output.address()};
  std::copy_n(element.data(), sizeOf(output.dtype()), reinterpret_cast<std::byte*>(arguments.bits));
  copier(output.dtype(), output.dtype()).launch("fill", gridFor(arguments.walk.count), arguments);
}

// Only dense bytes cross. Each side arranges its own.
void cross(const Value& source, const Tensor& output) {
  const Layout& given = source.as<Tensor>().layout;
  const Layout& wanted = output.layout;
  const bool fitsOutput = wanted.isDense() && wanted.sizes == given.sizes;
  const Layout between = fitsOutput ? wanted : Layout::contiguous(wanted.dtype, given.sizes);
  const bool isReady = hasSameBytes(given, between);
  const Value near = isReady ? source : Value(Tensor::allocate(between.on(given.device)));
  if (!isReady) copyElements(source, near.as<Tensor>());
  const Ref<Tensor> far =
      fitsOutput ? output.view(wanted.sizes, wanted.strides) : Tensor::allocate(between.on(wanted.device));
  transfer(far->address(), wanted.device, near.as<Tensor>().address(), given.device, between.bytes());
  if (!fitsOutput) copyElements(far, output);
}

}  // namespace

void map(const Formula& formula, std::span<const MapOperand> operands, const Tensor& output) {
  const Dims& sizes = output.layout.sizes;
  if (output.layout.count() == 0) return;
  MapArguments arguments{.output = output.address(), .outputType = static_cast<int>(output.dtype())};
  std::array<Dims, 4> strides;
  strides.fill(Dims::filled(sizes.size(), 0));
  strides[0] = output.layout.strides;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const auto& [value, roundedTo] = operands[index];
    MapArguments::Input& input = arguments.inputs[index];
    if (value.is(Tag::Tensor) && value.as<Tensor>().isOnGpu()) {
      const auto& tensor = value.as<Tensor>();
      strides[index + 1] = broadcastStrides(tensor.layout, sizes);
      input = {tensor.address(), 0, static_cast<int>(tensor.dtype()),
               static_cast<int>(roundedTo == formula.compute ? tensor.dtype() : roundedTo)};
    } else {
      // A graph would keep the element that a tensor on the host has now.
      activity.crossings += value.isNumber() ? 0 : 1;
      const Ref<Tensor> element = elementOf(elementOf(value, roundedTo), formula.compute);
      std::copy_n(element->data(), sizeOf(formula.compute), reinterpret_cast<std::byte*>(&input.bits));
    }
  }
  arguments.walk = walkOver<4>(sizes, strides);
  Program::of("map.cu", fmt::format("{}constexpr int kArity = {};\n{}", alias("Compute", formula.compute),
                                    operands.size(), formula.source))
      .launch("map", gridFor(arguments.walk.count), arguments);
}

void copy(const Value& source, const Tensor& output) {
  const Layout& layout = output.layout;
  if (layout.count() == 0) return;
  const Tensor* given = source.is(Tag::Tensor) ? &source.as<Tensor>() : nullptr;
  if (!given || (!given->isOnGpu() && given->layout.count() == 1)) {
    activity.crossings += given ? 1 : 0;
    return fill(*elementOf(source, layout.dtype), output);
  }
  if (given->layout.device != layout.device) return cross(source, output);
  if (hasSameBytes(given->layout, layout))
    return transfer(output.address(), Device::Cuda, given->address(), Device::Cuda, layout.bytes());
  const CopyArguments arguments{
      walkOver<2>(layout.sizes, {layout.strides, broadcastStrides(given->layout, layout.sizes)}), output.address(),
      given->address()};
  copier(given->dtype(), layout.dtype).launch("copy", gridFor(layout.count()), arguments);
}

void iota(const Tensor& output) {
  const Long count = output.layout.count();
  copier(DType::Int64, DType::Int64).launch("iota", gridFor(count), CopyArguments{{count}, output.address()});
}

void fold(const Formula& formula, const Value& identity, const Tensor& input, const Tensor& accumulators) {
  const Layout& layout = input.layout;
  if (layout.count() == 0) return copy(identity, accumulators);
  Dims reduced = layout.sizes;
  for (std::int64_t dimension = 0; dimension < layout.rank(); ++dimension)
    reduced[dimension] /= accumulators.layout.sizes[dimension];
  // The results come in their own order, whatever the input's is.
  const Walk<2> kept = walkOver<2>(accumulators.layout.sizes, {accumulators.layout.strides, layout.strides});
  FoldArguments arguments{
      {kept.count, kept.rank}, walkOver<1>(reduced, {layout.strides}), input.address(), static_cast<int>(layout.dtype)};
  for (int axis = 0; axis < kept.rank; ++axis)
    arguments.kept.sizes[axis] = kept.sizes[axis], arguments.kept.strides[axis][0] = kept.strides[axis][1];
  arguments.identity = bitsOf(identity, formula.compute);

  const Long length = arguments.reduced.count;
  arguments.teamIsAdjacent = kept.rank == 0 || (length > 1 && arguments.reduced.strides[0][0] < kept.strides[0][1]);
  const auto powerOfTwo = [](Long least, Long most) {
    return static_cast<int>(std::min<Long>(std::bit_ceil<std::uint64_t>(least), most));
  };
  arguments.team = arguments.teamIsAdjacent
                       ? powerOfTwo(piecesOf(length, kTermsPerThread), kBlockThreads)
                       : powerOfTwo(piecesOf(length, kTermsPerThread), kBlockThreads / powerOfTwo(kept.count, kWarp));
  const Long shares = std::clamp<Long>(
      std::min(kBusyThreads / (kept.count * arguments.team), length / (arguments.team * kTermsPerThread)), 1,
      kMostShares);
  const Ref<Tensor> partial = shares > 1 ? scratch(formula.compute, {shares, kept.count}) : Ref<Tensor>();
  arguments.output = (partial ? *partial : accumulators).address();
  folder(formula).launch(
      "fold", {piecesOf(kept.count * arguments.team, kBlockThreads), kBlockThreads, static_cast<int>(shares)},
      arguments);
  if (partial) fold(formula, identity, *partial, *accumulators.view({1, kept.count}, {kept.count, 1}));
}

void scan(const Formula& formula, const Value& identity, const Tensor& values, std::int64_t dimension) {
  const Long length = values.layout.sizes[dimension];
  ScanArguments arguments{values.address(),
                          nullptr,
                          values.layout.count() / length,
                          length,
                          values.layout.strides[dimension],
                          bitsOf(identity, formula.compute)};
  Program& program = folder(formula);
  if (arguments.inner > 1 || length <= kWarp) return program.launch("scanLines", gridFor(arguments.lines), arguments);
  const Long tiles = piecesOf(length, kScanTile);
  const Ref<Tensor> totals = tiles > 1 ? scratch(formula.compute, {arguments.lines, tiles}) : Ref<Tensor>();
  arguments.totals = totals ? totals->address() : nullptr;
  program.launch("scanTiles", {arguments.lines * tiles, kBlockThreads}, arguments);
  if (!totals) return;
  scan(formula, identity, *totals, 1);
  program.launch("spreadTotals", gridFor(values.layout.count()), arguments);
}

}  // namespace taper::rt::cuda
