// One attempt at the expressions of one stage. Private to lower.cpp, which retries it with finer loops.
#pragma once

#include <unordered_map>

#include "fuser/box.h"
#include "fuser/lower.h"

namespace taper::fuser {

// Why an attempt stopped.
struct Obstacle {
  enum class Remedy : std::uint8_t { Split, Cut, Store, GiveUp };

  Remedy remedy;
  const ir::Value* tensor = nullptr;  // Storing it first always removes the obstacle.
  Box* box = nullptr;
  std::size_t axis = 0;
  std::int64_t amount = 0;
};

class Inliner {
 public:
  using BufferMap = std::unordered_map<const ir::Value*, int>;
  using ReductionBoxes = std::unordered_map<const ir::Value*, Box>;

  // `stored` has the tensors and numbers that are in memory before this stage. The boxes outlive the attempt.
  Inliner(const BufferMap& stored, ReductionBoxes& reductionBoxes, std::size_t mostCopies, bool unrolls)
      : stored_(stored), reductionBoxes_(reductionBoxes), mostCopies_(mostCopies), unrolls_(unrolls) {}

  // Throws Obstacle.
  void assign(const ir::Value& tensor, int buffer, Box& box);

  Stage finish() && { return std::move(stage_); }

 private:
  using Indices = std::vector<Affine>;

  struct Binder {
    Box* box = nullptr;
    std::size_t axis = 0;
    bool canBeCut = false;
  };

  Expressions& expressions() const { return *stage_.expressions; }
  ir::ScalarGraph& scalars() const { return stage_.expressions->scalars; }
  std::vector<Variable> bind(Box& box, int depth, bool canBeCut, Indices& indices);
  std::int64_t highest(const Affine& index) const;
  ir::ScalarId leaf(ir::ScalarOp op, rt::DType dtype, const Access& access);

  ir::ScalarId element(const ir::Value& tensor, const Indices& indices);
  ir::ScalarId compute(const ir::Node& node, const Indices& indices);
  ir::ScalarId broadcast(const ir::Value& operand, const Indices& indices);
  ir::ScalarId pointwise(const ir::Node& node, const Indices& indices);
  ir::ScalarId view(const ir::Node& node, const Indices& indices);
  ir::ScalarId concatenate(const ir::Node& node, Indices indices);
  ir::ScalarId reduce(const ir::Node& node, Indices indices);
  ir::ScalarId unrolled(const ir::Node& node, const Indices& indices, std::span<const Box::Axis> axes);

  const BufferMap& stored_;
  ReductionBoxes& reductionBoxes_;
  std::size_t mostCopies_;
  bool unrolls_;
  Stage stage_{std::make_shared<Expressions>()};
  std::array<Binder, kMostVariables> binders_;
  std::map<Access, std::int64_t> accessIds_;
  std::unordered_map<const ir::Value*, std::map<Indices, ir::ScalarId>> elements_;
};

}  // namespace taper::fuser
