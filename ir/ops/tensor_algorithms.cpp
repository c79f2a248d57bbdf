// The tensor operators that are whole algorithms: products, convolution, factorisations and transforms.
#include <cmath>

#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/cpu/attention.h"
#include "runtime/cpu/bags.h"
#include "runtime/cpu/blocks.h"
#include "runtime/cpu/boxes.h"
#include "runtime/cpu/convolution.h"
#include "runtime/cpu/factorisations.h"
#include "runtime/cpu/fourier.h"
#include "runtime/cpu/matmul.h"

namespace taper::ir {
namespace {

using rt::Dims;
using rt::Tensor;
using rt::Value;

// The last four operands of a product or convolution on packed weights.
rt::Finish finishOf(const Value& bias, const Value& addend, double low, double high) {
  const auto held = [](const Value& operand) {
    return operand.is(rt::Tag::Tensor) ? rt::Ref<Tensor>(operand.as<Tensor>()) : rt::Ref<Tensor>();
  };
  return {held(bias), held(addend), static_cast<float>(low), static_cast<float>(high)};
}

// An infinite factor that has been folded into weights would give NaN, where the program gives an infinity.
Tensor& requireFinite(Tensor& weights) {
  if (weights.isAbstract() || weights.dtype() != rt::DType::Float32) return weights;
  const rt::Ref<Tensor> dense =
      weights.layout.isDense() ? rt::Ref<Tensor>(weights) : rt::contiguousAs(weights, rt::DType::Float32);
  int faults = 0;
  for (const float weight : std::span(dense->elements<float>(), dense->layout.count()))
    faults |= !std::isfinite(weight);
  if (faults != 0) rt::raise(rt::ErrorKind::FloatingPointError, "only finite weights can be packed");
  return weights;
}

// Only the optimiser emits these.
void addPackedOps(Registry& ops) {
  using Method = rt::Convolution::Method;
  define(ops, "tensor.pack(matrix: Tensor) -> Tensor", kComputes,
         [](Tensor& matrix) { return rt::packMatrix(requireFinite(matrix)); });
  define(
      ops,
      "tensor.multiply_packed(left: Tensor, packed: Tensor, columns: int, bias: Tensor | None, addend: Tensor | None, "
      "low: float, high: float) -> Tensor",
      kComputes,
      [](Tensor& left, Tensor& packed, Int columns, const Value& bias, const Value& addend, double low, double high) {
        return rt::multiplyPacked(left, packed, columns, finishOf(bias, addend, low, high));
      });
  define(ops, "tensor.pack_filters(weight: Tensor, groups: int, method: int) -> Tensor", kComputes,
         [](Tensor& weight, Int groups, Int method) {
           const rt::Sliding sliding{{1, 1}, {0, 0}, {1, 1}, groups};
           return rt::Convolution(weight.layout.sizes, sliding, choice(method, Method::LargeTiles))
               .pack(requireFinite(weight));
         });
  define(ops,
         "tensor.convolve_packed(input: Tensor, packed: Tensor, weight_sizes: tuple[T, ...], stride: tuple[T, ...], "
         "padding: tuple[T, ...], dilation: tuple[T, ...], groups: int, method: int, bias: Tensor | None, "
         "addend: Tensor | None, low: float, high: float) -> Tensor",
         kComputes,
         [](Tensor& input, Tensor& packed, const Dims& weightSizes, const Dims& stride, const Dims& padding,
            const Dims& dilation, Int groups, Int method, const Value& bias, const Value& addend, double low,
            double high) {
           const rt::Sliding sliding{stride, padding, dilation, groups};
           return rt::Convolution(weightSizes, sliding, choice(method, Method::LargeTiles))
               .apply(input, packed, finishOf(bias, addend, low, high));
         });
  // Each of the three stages is its packed weights or None, its channels, and the four operands that finish it.
  define(ops,
         "tensor.convolve_separable(input: Tensor, weight_sizes: tuple[T, ...], stride: tuple[T, ...], padding: "
         "tuple[T, ...], "
         "*stages: Tensor | int | float | None) -> Tensor",
         kComputes, [](Tensor& input, const Dims& weightSizes, const Dims& stride, const Dims& padding, Rest stages) {
           constexpr std::size_t kLength = 6;
           if (stages.size() != 3 * kLength || weightSizes.empty())
             rt::raise(rt::ErrorKind::TypeError, "expected three stages");
           const auto stageAt = [&](std::size_t index) {
             const Rest own = stages.subspan(index * kLength);
             return rt::Convolution::Stage{tensorOrNull(own[0]), own[1].asInt(),
                                           finishOf(own[2], own[3], own[4].asFloat(), own[5].asFloat())};
           };
           const rt::Sliding sliding{stride, padding, {1, 1}, weightSizes[0]};
           return rt::Convolution(weightSizes, sliding, Method::Depthwise)
               .applyBetween(input, stageAt(0), stageAt(1), stageAt(2));
         });
}

void addFactorisations(Registry& ops) {
  define(ops, "tensor.lu(matrices: Tensor) -> tuple[Tensor, Tensor, Tensor]", kComputes,
         [](Tensor& matrices) { return rt::factorLu(matrices); });
  define(ops, "tensor.cholesky(matrices: Tensor) -> tuple[Tensor, Tensor]", kComputes,
         [](Tensor& matrices) { return rt::factorCholesky(matrices); });
  define(ops, "tensor.qr(matrices: Tensor, complete: bool) -> tuple[Tensor, Tensor]", kComputes,
         [](Tensor& matrices, bool isComplete) { return rt::factorQr(matrices, isComplete); });
  define(ops, "tensor.svd(matrices: Tensor, vectors: int) -> tuple[Tensor, Tensor, Tensor, Tensor]", kComputes,
         [](Tensor& matrices, Int vectors) { return rt::factorSingular(matrices, choice(vectors, rt::Vectors::All)); });
  define(ops, "tensor.eigh(matrices: Tensor, vectors: bool) -> tuple[Tensor, Tensor, Tensor]", kComputes,
         [](Tensor& matrices, bool hasVectors) { return rt::factorHermitian(matrices, hasVectors); });
  define(ops, "tensor.eig(matrices: Tensor) -> tuple[Tensor, Tensor, Tensor]", kComputes,
         [](Tensor& matrices) { return rt::factorEigen(matrices); });
  define(ops, "tensor.solve_triangular(matrices: Tensor, sides: Tensor, upper: bool, unit: bool) -> Tensor", kComputes,
         [](Tensor& matrices, Tensor& sides, bool isUpper, bool isUnit) {
           return rt::solveTriangular(matrices, sides, isUpper, isUnit);
         });
  define(ops, "tensor.solve_lu(factors: Tensor, swaps: Tensor, sides: Tensor) -> Tensor", kComputes,
         [](Tensor& factors, Tensor& swaps, Tensor& sides) { return rt::solveLu(factors, swaps, sides); });
}

}  // namespace

void addAlgorithmOps(Registry& ops) {
  define(ops, "tensor.matmul(a: Tensor, b: Tensor) -> Tensor", kComputes,
         [](Tensor& a, Tensor& b) { return rt::matmul(a, b); });
  define(ops,
         "tensor.convolve(input: Tensor, weight: Tensor, bias: Tensor | None, stride: tuple[T, ...], "
         "padding: tuple[K, ...], dilation: tuple[V, ...], groups: int) -> Tensor",
         kComputes,
         [](Tensor& input, Tensor& weight, const Value& bias, const Dims& stride, const Dims& padding,
            const Dims& dilation, Int groups) {
           return rt::convolve(input, weight, tensorOrNull(bias), {stride, padding, dilation, groups});
         });
  define(
      ops,
      "tensor.pool_rows(table: Tensor, indices: Tensor, offsets: Tensor, has_end: bool, pooling: int, "
      "weights: Tensor | None, padding: int) -> Tensor",
      kComputes,
      [](Tensor& table, Tensor& indices, Tensor& offsets, bool hasEnd, Int pooling, const Value& weights, Int padding) {
        return rt::poolRows(table, {indices, offsets, hasEnd, tensorOrNull(weights), padding},
                            choice(pooling, rt::Pooling::Maximum));
      });
  define(ops,
         "tensor.attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scale: float, causal: bool) -> "
         "Tensor",
         kComputes, [](Tensor& query, Tensor& key, Tensor& value, const Value& mask, double scale, bool isCausal) {
           return rt::attend(query, key, value, {scale, tensorOrNull(mask), isCausal});
         });
  define(ops, "tensor.fourier(input: Tensor, inverse: bool) -> Tensor", kComputes,
         [](Tensor& input, bool isInverse) { return rt::fourier(input, isInverse); });
  define(ops, "tensor.suppress(boxes: Tensor, threshold: float) -> Tensor", kComputes,
         [](Tensor& boxes, double threshold) { return rt::suppressOverlaps(boxes, threshold); });
  addPackedOps(ops);
  addFactorisations(ops);
}

}  // namespace taper::ir
