// A group's CUDA kernels, which are launched in order.
#pragma once

#include "fuser/cuda/mapping.h"
#include "fuser/launcher.h"
#include "runtime/cuda/programs.h"

namespace taper::fuser::cuda {

class GpuKernel final : public Launcher {
 public:
  // Compiles.
  GpuKernel(const Outline& outline, const Plan& plan);

  bool isFromDisk() const { return program_.isFromDisk(); }

 private:
  struct CompiledNest {
    std::string name;
    std::vector<std::size_t> parameters;
    Product items;
    Product team;
    int threads;
  };

  void run(std::span<const rt::Value> operands, std::uint64_t* slots, const std::uint64_t* symbols) const override;

  rt::cuda::Program& program_;
  std::vector<CompiledNest> nests_;
  std::vector<std::size_t> packed_;  // The operands that have wide loads.
};

}  // namespace taper::fuser::cuda
