#include "fuser/cpu_kernel.h"

#include "runtime/cpu/parallel.h"

namespace taper::fuser {
namespace {

// The work that repays waking another thread.
constexpr std::int64_t kWorkPerThread = 150'000;

// Clang's sanitizer would look for a signature before the entry, and generated code has none.
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
void enter(MachineCode::Entry entry, const std::uint64_t* slots, std::int64_t begin, std::int64_t end) {
  entry(slots, begin, end);
}

// Takes the work to be in proportion to each symbol of the busiest loops.
Symbols::Product workOf(const Nest& nest, const Symbols& symbols) {
  Symbols::Product work = symbols.factorise(nest.iterations);
  work.factor = work.factor * std::max<std::int64_t>(nest.work / nest.iterations, 1);
  return work;
}

}  // namespace

CpuKernel::CpuKernel(const Outline& outline, const Kernel& kernel, std::shared_ptr<const MachineCode> code)
    : Launcher(outline, kernel), code_(std::move(code)) {
  for (const Nest& nest : kernel.nests)
    nests_.push_back({code_->entries[nests_.size()], kernel.symbols.factorise(nest.parallelExtent), nest.parallelWidth,
                      workOf(nest, kernel.symbols)});
}

void CpuKernel::run(std::span<const rt::Value> /*operands*/, std::uint64_t* slots, const std::uint64_t* symbols) const {
  for (const CompiledNest& nest : nests_) {
    const std::int64_t extent = nest.extent.valueFor(symbols);
    const std::int64_t trips = extent <= nest.width ? 1 : (extent + nest.width - 1) / nest.width;
    const std::int64_t work = nest.work.valueFor(symbols);
    rt::parallelFor(trips, work < kWorkPerThread ? trips : kWorkPerThread / (work / trips + 1) + 1,
                    [&](std::int64_t begin, std::int64_t end) { enter(nest.entry, slots, begin, end); });
  }
}

}  // namespace taper::fuser
