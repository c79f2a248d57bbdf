// Runs the kernels of a `replay` node, as one CUDA graph once that has been seen to pay.
//
// A graph keeps the addresses that it was captured with. So an operand whose address changes is copied to a place of
// the graph's own before each launch, and the results are copied out after it.
#pragma once

#include "jit/executable.h"
#include "runtime/cuda/stream.h"

namespace taper::jit {

class Replay {
 public:
  Replay(const ir::Block& region, Workshop& workshop) : kernels_(region, &workshop), workshop_(workshop) {}

  // False if a kernel raised, which leaves no exception pending.
  bool run(std::span<const rt::Value> operands, std::span<rt::Value> results);

 private:
  struct Operand {
    const std::byte* address = nullptr;
    bool moves = false;
    rt::Value place;  // The graph's own, if it moves.
  };

  bool noteAddresses(std::span<const rt::Value> operands);
  bool pays(std::span<const rt::Value> operands, std::span<const rt::Value> results, std::int64_t launches) const;
  void capture(std::span<const rt::Value> operands, std::size_t resultCount);
  void launch(std::span<const rt::Value> operands, std::span<rt::Value> results);

  Executable kernels_;
  Workshop& workshop_;
  std::vector<Operand> operands_;
  std::vector<rt::Value> results_;  // Where the graph leaves them.
  std::optional<rt::cuda::Graph> graph_;
  int steadyRuns_ = 0;
  int captures_ = 0;
};

}  // namespace taper::jit
