// A flat graph as a list of steps on a frame of its own. Constants, and the tensors and views that the memory plan
// places, stay in the frame from run to run, so they cost no step.
#pragma once

#include "fuser/compiler.h"
#include "interpreter/machine.h"
#include "jit/memory_plan.h"
#include "runtime/tensor/derived.h"

namespace taper::jit {

// What the executables of one program share. Only one of them runs at a time.
struct Workshop {
  interpreter::Machine& machine;
  fuser::Compiler compiler;
  interpreter::Observer* observer = nullptr;
  bool defersPacking = false;
  std::optional<rt::Storage> arena;
  std::int64_t launches = 0;
  std::int64_t replays = 0;  // Of CUDA graphs.
};

class Replay;

class Executable {
 public:
  struct Failure {
    const ir::Node* node = nullptr;
    bool hasRaised = false;   // Rather than found a value that is not as assumed.
    bool isLate = false;      // Kernels had been run.
    std::string found;        // Only if there is an observer.
    bool isDeferred = false;  // Nothing is wrong, but it has prepared enough weights for one run.
    bool isRefusal = false;   // A restated product has met numbers that it would get wrong.
  };

  // With no workshop, the graph has only operators, and runs them as they are. It must outlive this.
  explicit Executable(const ir::Block& body, Workshop* workshop = nullptr);

  // Gives as many outputs as there is room for. Leaves no exception pending if it fails.
  bool run(std::span<const rt::Value> inputs, std::span<rt::Value> outputs) noexcept;
  const Failure& failure() const { return failure_; }

  // Whether none of its groups still waits for its kernel.
  bool isCompiled() const;

  // Those of its groups, in order, if it has few steps, keeps nothing between runs and gains little from the arena.
  std::optional<std::vector<const fuser::Launcher*>> kernelsIfSimple() const;

  // A `once` node whose operands change too often for it to be of use, or null.
  const ir::Node* restlessNode() const { return restless_; }

 private:
  using Slot = std::uint32_t;

  // A model has thousands of guards, and its kernels push them out of the cache. So these seldom look at their nodes.
  struct Step {
    enum class Kind : std::uint8_t {
      Call,    // of a primitive
      Global,  // reads one
      Admit,   // fails unless the operand has the node's type
      Pin,     // fails unless the two operands are the same
      Launch,  // of a group
      Recall,  // of a `once`
      Replay,
    };

    Kind kind;
    bool isKernel = false;
    bool isLate = false;
    bool hasPattern = false;      // Its result's type has.
    std::uint32_t tags = 0;       // Of that type.
    std::uint32_t firstSlot = 0;  // In `slots_`, where its operands are followed by what is released after it.
    std::uint32_t operandCount = 0;
    std::uint32_t releaseCount = 0;
    Slot result = 0;  // The first.
    std::uint32_t detail = 0;
    std::uint32_t transientsSoFar = 0;
    const ir::OpDef* op;
    const ir::Node* node;
  };

  // Of a step whose node has a region.
  struct Detail {
    const fuser::Compilation* compilation = nullptr;
    std::unique_ptr<Executable> nodeByNode;
    std::shared_ptr<Replay> replay;
    rt::Derivation derivation{};
    std::int64_t wastedBefore = 0;
    std::int64_t hits = 0;
    std::int64_t misses = 0;
    double copies = 0;  // How many times over the latest misses have covered one storage.
  };

  class Assembler;

  std::span<const Slot> operandsOf(const Step& step) const {
    return {slots_.data() + step.firstSlot, step.operandCount};
  }

  void bindArena();
  bool perform(const Step& step);
  bool call(const Step& step);
  bool launch(const Step& step);
  bool recall(const Step& step);
  bool replay(const Step& step);
  bool runRegion(const Step& step, std::span<rt::Value> results);
  bool accept(const Step& step, Slot slot, const ir::Type& type, rt::Value value);
  bool reject(const Step& step, const rt::Value& found);

  template <typename Use>
  bool withOperands(const Step& step, Use&& use) const;

  Workshop* workshop_;
  std::vector<Step> steps_;
  std::vector<Slot> slots_;
  std::vector<Detail> details_;
  std::vector<rt::Value> frame_;  // The parameters come first.
  std::vector<Slot> transients_;  // Those that may hold an object during a run, in the order that they are filled.
  std::vector<Slot> outputs_;
  MemoryPlan plan_;
  std::vector<Slot> planned_;  // For each entry of the plan.
  std::vector<Step> plannedViews_;
  const void* boundArena_ = nullptr;
  Failure failure_;
  const ir::Node* restless_ = nullptr;
  std::size_t keptBytes_ = 0;    // Of all its `once` nodes.
  std::size_t packedBytes_ = 0;  // In this run.
  int deferrals_ = 0;
};

}  // namespace taper::jit
