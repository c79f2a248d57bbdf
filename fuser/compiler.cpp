#include "fuser/compiler.h"

#include "fuser/best_effort.h"
#include "fuser/cpu_kernel.h"
#include "fuser/cuda/gpu_kernel.h"
#include "fuser/schedule.h"

namespace taper::fuser {

const Compilation& Compiler::submit(const ir::Node& group) {
  Compilation& compilation = compilations_.emplace_back(outlineOf(group));
  worker_.post([this, &compilation, mode = rt::mode] {
    rt::mode = mode;
    bestEffort(blocks_, [&] { compilation.kernel_ = compile(compilation.outline_); });
    compilation.isDone_.store(true, std::memory_order_release);
  });
  return compilation;
}

std::unique_ptr<const Launcher> Compiler::compile(const std::optional<Outline>& outline) {
  if (!outline) return nullptr;
  return outline->device() == rt::Device::Cpu ? compileForCpu(*outline) : compileForGpu(*outline);
}

std::unique_ptr<const Launcher> Compiler::compileForCpu(const Outline& outline) {
  static std::mutex mutex;
  static std::unordered_map<std::string, std::weak_ptr<const MachineCode>> loaded;
  const std::optional<Kernel> kernel = plan(outline, {hostLanes()});
  if (!kernel) return nullptr;
  const std::string text = print(*kernel);
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const MachineCode> code = loaded[text].lock();
  if (!code) {
    std::erase_if(loaded, [](const auto& entry) { return entry.second.expired(); });
    loaded[text] = code = compileToMachineCode(*kernel);
    ++statistics_.kernels;
    statistics_.fromDisk += code->isFromDisk ? 1 : 0;
  }
  return std::make_unique<CpuKernel>(outline, *kernel, std::move(code));
}

std::unique_ptr<const Launcher> Compiler::compileForGpu(const Outline& outline) {
  const std::optional<cuda::Plan> plan = cuda::plan(outline);
  if (!plan) return nullptr;
  auto kernel = std::make_unique<cuda::GpuKernel>(outline, *plan);
  ++statistics_.kernels;
  statistics_.fromDisk += kernel->isFromDisk() ? 1 : 0;
  return kernel;
}

}  // namespace taper::fuser
