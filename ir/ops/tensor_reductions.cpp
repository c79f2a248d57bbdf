#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "ir/ops/pointwise.h"

namespace taper::ir {
namespace {

using rt::DType;
using rt::Tensor;
using rt::Value;

// Floats accumulate in float64 here, which keeps long sums accurate without a summation tree.
Value reduce(const TensorRule& rule, const Tensor& input, const rt::Dims& dimensions) {
  const bool picks = std::isinf(rule.identity);
  rt::Dims sizes = input.layout.sizes;
  rt::Dims seen = rt::Dims::filled(sizes.size() + 1, 0);
  for (const Int given : dimensions) {
    const Int dimension = rt::wrapDimension(given, input.rank());
    if (std::exchange(seen[dimension], 1) != 0)
      rt::raise(rt::ErrorKind::RuntimeError, "dim {} appears multiple times in the list of dims", dimension);
    if (sizes.empty()) continue;
    if (picks && sizes[dimension] == 0)
      rt::raise(rt::ErrorKind::IndexError, "Expected reduction dim {} to have non-zero size.", dimension);
    sizes[dimension] = 1;
  }
  const DType compute = rt::isFloating(input.dtype()) ? DType::Float64 : DType::Int64;
  rt::Ref<Tensor> output =
      Tensor::result(rt::Layout::contiguous(picks || compute == DType::Float64 ? input.dtype() : compute, sizes));
  if (output->isAbstract()) return output;
  const rt::Ref<Tensor> accumulators =
      output->dtype() == compute ? output : Tensor::allocate(rt::Layout::contiguous(compute, sizes));
  rt::copyElements(rule.identityIn(compute), *accumulators);
  rt::foldBlocks({rule.in(compute).fold}, input, *accumulators);
  if (output->dtype() != compute) rt::copyElements(accumulators, *output);
  return output;
}

bool reductionKernel(const OpDef& op, Rest operands, Value& result) noexcept {
  return rt::guarded([&] { result = reduce(*op.tensorRule, operands[0].as<Tensor>(), dimsOf(operands[1])); });
}

template <typename Combine, typename T>
void fold(const void* input, void* accumulators, Int stride, Int count) {
  using Lane = lanes::Lane<T>;
  constexpr Int kChains = 8;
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
  for (; at < count; ++at) totals[at * stride] = Combine()(totals[at * stride], values[at]);
}

template <typename Combine, typename T>
constexpr TensorRule::Formula kFolded{formula::Compiled<Combine, T, 0, 1>::build, nullptr, fold<Combine, T>};

template <typename Combine>
void reduction(Registry& ops, std::string_view signature, double identity, Combine /*combine*/) {
  static const TensorRule kRule{.kind = TensorRule::Kind::Reduction,
                                .identity = identity,
                                .formulas = {kFolded<Combine, Int>, kFolded<Combine, float>, kFolded<Combine, double>}};
  ops.add({signature, kRaises | kReads | kAllocates, reductionKernel, &kRule});
}

}  // namespace

void addReductionOps(Registry& ops) {
  reduction(ops, "tensor.sum(input: Tensor, dims: tuple[T, ...]) -> Tensor", 0, [](auto a, auto b) { return a + b; });
  reduction(ops, "tensor.prod(input: Tensor, dims: tuple[T, ...]) -> Tensor", 1, [](auto a, auto b) { return a * b; });
  reduction(ops, "tensor.amax(input: Tensor, dims: tuple[T, ...]) -> Tensor", -lanes::kInfinity, kMaximum);
  reduction(ops, "tensor.amin(input: Tensor, dims: tuple[T, ...]) -> Tensor", lanes::kInfinity, kMinimum);
}

}  // namespace taper::ir
