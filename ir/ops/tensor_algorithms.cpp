// The tensor operators that are whole algorithms: products, convolution, factorisations and transforms.
#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/cpu/bags.h"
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

Tensor* tensorOrNull(const Value& operand) { return operand.is(rt::Tag::Tensor) ? &operand.as<Tensor>() : nullptr; }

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
  define(ops, "tensor.fourier(input: Tensor, inverse: bool) -> Tensor", kComputes,
         [](Tensor& input, bool isInverse) { return rt::fourier(input, isInverse); });
  define(ops, "tensor.suppress(boxes: Tensor, threshold: float) -> Tensor", kComputes,
         [](Tensor& boxes, double threshold) { return rt::suppressOverlaps(boxes, threshold); });
  addFactorisations(ops);
}

}  // namespace taper::ir
