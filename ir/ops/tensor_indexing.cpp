// The tensor operators whose elements decide where other elements go.
#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/cpu/blocks.h"
#include "runtime/cpu/indexing.h"
#include "runtime/cpu/ordering.h"
#include "runtime/sequences.h"
#include "runtime/tensor/nested.h"

namespace taper::ir {

using rt::Bounds;
using rt::Tensor;

void addIndexingOps(Registry& ops) {
  define(ops, "tensor.take(input: Tensor, first: int, indices: tuple[T, ...], bounds: int) -> Tensor", kComputes,
         [](Tensor& input, Int first, rt::Tuple& indices, Int bounds) {
           return rt::take(input, {first, indices.items(), choice(bounds, Bounds::NaturalRuntime)});
         });
  define(ops,
         "tensor.put(target: Tensor, first: int, indices: tuple[T, ...], bounds: int, values: Tensor | int | float, "
         "combine: int) -> None",
         kRaises | kReads | kWrites,
         [](Tensor& target, Int first, rt::Tuple& indices, Int bounds, const rt::Value& values, Int combine) {
           if (values.isNumber()) rt::checkFits(values, target.dtype());
           rt::put(target, {first, indices.items(), choice(bounds, Bounds::NaturalRuntime)}, values,
                   choice(combine, rt::Combine::Minimum));
         });
  // The reverse of `take`: zeros, to which the values are added.
  define(
      ops,
      "tensor.spread(values: Tensor, sizes: tuple[K, ...], first: int, indices: tuple[T, ...], bounds: int) -> Tensor",
      kComputes, [](Tensor& values, const rt::Dims& sizes, Int first, rt::Tuple& indices, Int bounds) {
        rt::Ref<Tensor> output = Tensor::result(rt::Layout::contiguous(values.dtype(), sizes));
        const rt::Ref<Tensor> sums = output->view(sizes, output->layout.strides);
        sums->layout.tracking = rt::Tracking::None;
        rt::copyElements(rt::Value::ofInt(0), *sums);
        rt::put(*sums, {first, indices.items(), choice(bounds, Bounds::NaturalRuntime)}, rt::Value::ofObject(values),
                rt::Combine::Add);
        return output;
      });
  define(ops, "tensor.nonzero(mask: Tensor) -> Tensor", kComputes, [](Tensor& mask) { return rt::nonzero(mask); });
  define(ops, "tensor.argsort(input: Tensor, descending: bool) -> Tensor", kComputes,
         [](Tensor& input, bool descending) { return rt::sortedPositions(input, descending); });
  define(ops, "tensor.top(input: Tensor, count: int, descending: bool, sorted: bool) -> Tensor", kComputes,
         [](Tensor& input, Int count, bool descending, bool sorted) {
           return rt::leadingPositions(input, count, descending, sorted);
         });
  define(ops, "tensor.search(sequence: Tensor, values: Tensor, right: bool) -> Tensor", kComputes,
         [](Tensor& sequence, Tensor& values, bool right) { return rt::insertionPositions(sequence, values, right); });
}

}  // namespace taper::ir
