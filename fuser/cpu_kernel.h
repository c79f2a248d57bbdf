// A group's machine code, which runs on the thread pool.
#pragma once

#include "fuser/launcher.h"
#include "fuser/llvm/backend.h"

namespace taper::fuser {

class CpuKernel final : public Launcher {
 public:
  CpuKernel(const Outline& outline, const Kernel& kernel, std::shared_ptr<const MachineCode> code);

 private:
  struct CompiledNest {
    MachineCode::Entry entry;
    Product extent;  // Of the parallel loop.
    std::int64_t width;
    Product work;
  };

  void run(std::span<const rt::Value> operands, std::uint64_t* slots, const std::uint64_t* symbols) const override;

  std::shared_ptr<const MachineCode> code_;
  std::vector<CompiledNest> nests_;
};

}  // namespace taper::fuser
