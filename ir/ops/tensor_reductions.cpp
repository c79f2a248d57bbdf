#include "ir/bind.h"
#include "ir/cuda_text.h"
#include "ir/ops/groups.h"
#include "ir/ops/pointwise.h"
#include "runtime/cpu/parallel.h"

namespace taper::ir {
namespace {

using rt::DType;
using rt::Tensor;
using rt::Value;

constexpr Int kHighestReducedRank = 64;  // As in PyTorch.

constexpr Int kScanGrain = 16384;

bool picksElement(const TensorRule& rule) { return std::isinf(rule.identity); }

// Floats accumulate in float64 here, which keeps long sums accurate without a summation tree.
DType accumulatorType(const TensorRule& rule, DType input) {
  const DType compute = rt::isFloating(input) && !picksElement(rule) ? DType::Float64 : rt::computeType(input);
  if (!rule.in(compute).fold) rt::raise(rt::ErrorKind::NotImplementedError, "complex numbers have no order");
  return compute;
}

DType resultType(const TensorRule& rule, DType input) {
  return picksElement(rule) || rt::isInexact(input) ? input : DType::Int64;
}

Value reduce(const TensorRule& rule, const Tensor& input, const rt::Dims& dimensions) {
  if (input.rank() > kHighestReducedRank)
    rt::raise(rt::ErrorKind::RuntimeError, "only tensors with up to {} dims can be reduced", kHighestReducedRank);
  rt::Dims sizes = input.layout.sizes;
  rt::Dims seen = rt::Dims::filled(sizes.size() + 1, 0);
  for (const Int given : dimensions) {
    const Int dimension = rt::wrapDimension(given, input.rank());
    if (std::exchange(seen[dimension], 1) != 0)
      rt::raise(rt::ErrorKind::RuntimeError, "dim {} appears multiple times in the list of dims", dimension);
    if (sizes.empty()) continue;
    if (picksElement(rule) && sizes[dimension] == 0)
      rt::raise(rt::ErrorKind::IndexError, "Expected reduction dim {} to have non-zero size.", dimension);
    sizes[dimension] = 1;
  }
  const DType compute = accumulatorType(rule, input.dtype());
  rt::Ref<Tensor> output = Tensor::result(rt::Layout::contiguous(resultType(rule, input.dtype()), sizes));
  if (output->isAbstract()) return output;
  const rt::Ref<Tensor> accumulators =
      output->dtype() == compute ? output
                                 : Tensor::allocate(rt::Layout::contiguous(compute, sizes).on(input.layout.device));
  if (input.isOnGpu()) {
    rt::cuda::fold(cuda::formulaOf(rule, compute), rule.identityIn(compute), input, *accumulators);
  } else {
    rt::copyElements(rule.identityIn(compute), *accumulators);
    rt::foldBlocks({rule.in(compute).fold}, input, *accumulators);
  }
  if (output->dtype() != compute) rt::copyElements(accumulators, *output);
  return output;
}

Value scan(const TensorRule& rule, const Value& input, Int dimension) {
  const rt::Layout& layout = input.as<Tensor>().layout;
  dimension = rt::wrapDimension(dimension, layout.rank());
  const DType compute = accumulatorType(rule, layout.dtype);
  const rt::Ref<Tensor> totals = Tensor::result(rt::Layout::contiguous(compute, layout.sizes));
  rt::copyElements(input, *totals);
  const bool hasWork = !totals->isAbstract() && layout.rank() > 0 && layout.count() > 0;
  if (hasWork && totals->isOnGpu()) {
    rt::cuda::scan(cuda::formulaOf(rule, compute), rule.identityIn(compute), *totals, dimension);
  } else if (hasWork) {
    const Int length = layout.sizes[dimension];
    const Int inner = totals->layout.strides[dimension];
    const Int step = inner * rt::sizeOf(compute);
    rt::parallelFor(layout.count() / (length * inner), kScanGrain / (length * inner) + 1, [&](Int begin, Int end) {
      for (std::byte* row = totals->data() + begin * length * step; begin < end; ++begin, row += length * step) {
        if (inner == 1) rule.in(compute).scan(row, length);
        for (Int at = 1; inner > 1 && at < length; ++at)
          rule.in(compute).fold(row + (at - 1) * step, row + at * step, 1, inner);
      }
    });
  }
  return rt::contiguousAs(*totals, resultType(rule, layout.dtype));
}

bool reductionKernel(const OpDef& op, Rest operands, Value& result) noexcept {
  return rt::guarded([&] { result = reduce(*op.tensorRule, operands[0].as<Tensor>(), dimsOf(operands[1])); });
}

template <typename Combine, typename T>
[[gnu::always_inline]] inline void fold(const void* input, void* accumulators, Int stride, Int count) {
  using Lane = lanes::Lane<T>;
  constexpr Int kChains = 16;
  const auto* values = static_cast<const Lane*>(input);
  auto* totals = static_cast<Lane*>(accumulators);
  Int at = 0;
  if (stride == 0 && count >= kChains) {
    std::array<Lane, kChains> partial;
    std::copy_n(values, kChains, partial.begin());
    for (at = kChains; at + kChains <= count; at += kChains) {
      for (Int chain = 0; chain < kChains; ++chain) partial[chain] = Combine()(partial[chain], values[at + chain]);
    }
    for (const Lane part : partial) *totals = Combine()(*totals, part);
  }
  for (; stride == 1 && at < count; ++at) totals[at] = Combine()(totals[at], values[at]);
  for (; at < count; ++at) totals[at * stride] = Combine()(totals[at * stride], values[at]);
}

template <typename Combine, typename T>
TAPER_WIDE_VECTORS [[gnu::flatten]] void foldWidely(const void* input, void* accumulators, Int stride, Int count) {
  fold<Combine, T>(input, accumulators, stride, count);
}

template <typename Combine, typename T>
void scanRow(void* values, Int count) {
  auto* totals = static_cast<lanes::Lane<T>*>(values);
  for (Int at = 1; at < count; ++at) totals[at] = Combine()(totals[at - 1], totals[at]);
}

template <typename Combine, typename T>
TensorRule::Formula folded() {
  return {formula::Compiled<Combine, T, 0, 1>::build, nullptr,
          rt::hasWideVectors() ? foldWidely<Combine, T> : fold<Combine, T>, scanRow<Combine, T>};
}

template <typename Combine>
void reduction(Registry& ops, std::string_view signature, double identity, Combine /*combine*/) {
  static const TensorRule kRule{
      .kind = TensorRule::Kind::Reduction,
      .identity = identity,
      .formulas = {folded<Combine, Int>(), folded<Combine, float>(), folded<Combine, double>()}};
  ops.add({signature, kComputes, reductionKernel, &kRule});
}

}  // namespace

void addReductionOps(Registry& ops) {
  reduction(ops, "tensor.sum(input: Tensor, dims: tuple[T, ...]) -> Tensor", 0, [](auto a, auto b) { return a + b; });
  reduction(ops, "tensor.prod(input: Tensor, dims: tuple[T, ...]) -> Tensor", 1, [](auto a, auto b) { return a * b; });
  reduction(ops, "tensor.amax(input: Tensor, dims: tuple[T, ...]) -> Tensor", -lanes::kInfinity, kMaximum);
  reduction(ops, "tensor.amin(input: Tensor, dims: tuple[T, ...]) -> Tensor", lanes::kInfinity, kMinimum);
  // The running form of one of those.
  define(ops, "tensor.scan(input: Tensor, dim: int, reduction: str) -> Tensor", kComputes,
         [](const Value& input, Int dimension, std::string_view name) {
           const OpDef* found = registry().find(fmt::format("tensor.{}", name));
           if (!found || !found->tensorRule || found->tensorRule->kind != TensorRule::Kind::Reduction)
             rt::raise(rt::ErrorKind::ValueError, "there is no reduction named '{}'", name);
           return scan(*found->tensorRule, input, dimension);
         });
}

}  // namespace taper::ir
