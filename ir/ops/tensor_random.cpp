// The operators that draw from a random stream.
#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/tensor/random.h"

namespace taper::ir {

using rt::Dims;
using rt::DType;
using rt::Value;

void addRandomOps(Registry& ops) {
  constexpr Effects kDraws = kRaises | kAllocates | kRandom;
  using rt::RandomStream;
  define(ops, "random.seed(seed: int) -> None", kRandom,
         [](Int seed) { RandomStream::current() = RandomStream(seed); });
  define(ops, "random.uniform(of: dtype, sizes: tuple[T, ...], like: tuple[K, ...] | None) -> Tensor", kDraws,
         [](DType dtype, const Dims& sizes, const Value& like) {
           return RandomStream::current().uniform(layoutLike(dtype, sizes, like));
         });
  define(ops, "random.normal(of: dtype, sizes: tuple[T, ...], like: tuple[K, ...] | None) -> Tensor", kDraws,
         [](DType dtype, const Dims& sizes, const Value& like) {
           return RandomStream::current().normal(layoutLike(dtype, sizes, like));
         });
  define(ops, "random.integers(sizes: tuple[T, ...], low: int, high: int) -> Tensor", kDraws,
         [](const Dims& sizes, Int low, Int high) { return RandomStream::current().integers(sizes, low, high); });
}

}  // namespace taper::ir
