// What `torch.cuda` asks about the GPU.
#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/cuda/stream.h"
#include "runtime/sequences.h"

namespace taper::ir {
namespace {

using rt::Value;

Value ofSize(std::size_t bytes) { return Value::ofInt(static_cast<Int>(bytes)); }

}  // namespace

void addCudaOps(Registry& ops) {
  constexpr Effects kAsks = kRaises | kWorld;
  define(ops, "cuda.is_available() -> bool", kWorld, [] { return rt::cuda::isAvailable(); });
  define(ops, "cuda.is_in_use() -> bool", kWorld, [] { return rt::isGpuInUse.load() && rt::cuda::isAvailable(); });
  define(ops, "cuda.synchronise() -> None", kAsks, [] { rt::cuda::synchronise(); });
  // The name, the architecture, the multiprocessors and the memory.
  define(ops, "cuda.properties() -> tuple[str, int, int, int]", kAsks, [] {
    const rt::cuda::Properties& found = rt::cuda::Driver::get().properties();
    return rt::Tuple::of({rt::Str::make(found.name), Value::ofInt(found.architecture), Value::ofInt(found.processors),
                          ofSize(found.memory)});
  });
  define(ops, "cuda.free_bytes() -> int", kAsks, [] { return rt::cuda::Driver::get().freeBytes(); });
  // The bytes that are allocated, those that are reserved, and the most that have been allocated.
  define(ops, "cuda.memory_use() -> tuple[int, int, int]", kWorld, [] {
    const rt::cuda::MemoryUse use = rt::cuda::memoryUse();
    return rt::Tuple::of({ofSize(use.allocated), ofSize(use.reserved), ofSize(use.peak)});
  });
  define(ops, "cuda.reset_peak() -> None", kWorld, [] { rt::cuda::resetPeak(); });
  define(ops, "cuda.release_spare() -> None", kAsks, [] { rt::cuda::releaseSpare(); });
}

}  // namespace taper::ir
