#include "fuser/lower.h"

#include <list>
#include <unordered_set>

#include "fuser/inliner.h"
#include "runtime/tensor/views.h"

namespace taper::fuser {
namespace {

using Remedy = Obstacle::Remedy;

constexpr std::size_t kMostPieces = 32;
constexpr std::size_t kCopiesPerPiece = 10;

// An innermost loop this short would leave most lanes empty, so it is unrolled and the next one is vectorised.
constexpr std::int64_t kLongestUnrolledLoop = 4;

constexpr std::int64_t kLongColumn = 64;

struct Piece {
  const ir::Value* tensor;
  int buffer;
  Box box;
};

// Such a reduction is quickest in loops of its own, which its users would otherwise cut up to suit themselves.
bool reducesLongColumns(const ir::Node& node) {
  if (!node.op->tensorRule || node.op->tensorRule->kind != ir::TensorRule::Kind::Reduction) return false;
  const rt::Layout& input = *node.operands.front()->type.layout();
  const rt::Layout& output = *node.result()->type.layout();
  for (std::int64_t dimension = 0; dimension < input.rank(); ++dimension) {
    if (input.strides[dimension] == 1 && output.sizes[dimension] > kLongestUnrolledLoop)
      return input.count() / output.count() >= kLongColumn;
  }
  return false;
}

class Planner {
 public:
  // Unrolling adds strides into an address's constant, where a symbol could not be found again.
  explicit Planner(const Outline& outline) : region_(outline.region), unrolls_(outline.hasFixedStrides) {
    for (const auto& node : region_.nodes) {
      if (reducesLongColumns(*node)) forced_.insert(node->result());
    }
  }

  std::optional<Lowered> run() {
    while (true) {
      try {
        return plan();
      } catch (const Obstacle& obstacle) {
        if (obstacle.remedy == Remedy::GiveUp || !forced_.insert(obstacle.tensor).second) return std::nullopt;
      }
    }
  }

 private:
  int addBuffer(Buffer::Role role, const ir::Type& type) {
    if (const rt::Layout* layout = type.layout()) {
      lowered_.buffers.push_back({role, layout->dtype, rt::lastOffset(*layout) + 1});
    } else {
      lowered_.buffers.push_back({Buffer::Role::Number, rt::exactType(type.onlyTag()), 1});
    }
    return static_cast<int>(lowered_.buffers.size()) - 1;
  }

  // Neighbouring results share a stage if they can share an outer loop. A tensor that must be stored ends its stage.
  Lowered plan() {
    lowered_ = {};
    stored_.clear();
    for (const auto& parameter : region_.parameters)
      stored_[parameter.get()] = addBuffer(Buffer::Role::Input, parameter->type);
    std::unordered_map<const ir::Value*, int> buffers;
    for (const ir::Value* result : region_.terminator().operands)
      buffers[result] = addBuffer(Buffer::Role::Output, result->type);

    std::list<Piece> pieces;
    const auto outerExtent = [](const Piece& piece) {
      return piece.box.axes.empty() ? 1 : piece.box.axes.front().extent;
    };
    for (const auto& node : region_.nodes) {
      const ir::Value* tensor = node->results.empty() ? nullptr : node->result();
      const bool isForced = forced_.contains(tensor);
      if (!isForced && !buffers.contains(tensor)) continue;
      const int buffer = buffers.contains(tensor) ? buffers[tensor] : addBuffer(Buffer::Role::Temporary, tensor->type);
      Piece piece{tensor, buffer, Box::over(*tensor->type.layout(), [](std::int64_t) { return true; })};
      if (!pieces.empty() && (isForced || outerExtent(pieces.back()) != outerExtent(piece)))
        addStage(std::exchange(pieces, {}));
      pieces.push_back(std::move(piece));
      if (isForced) addStage(std::exchange(pieces, {}));
    }
    if (!pieces.empty()) addStage(std::move(pieces));
    return std::move(lowered_);
  }

  void addStage(std::list<Piece> pieces) {
    Inliner::ReductionBoxes reductionBoxes;
    std::optional<Stage> stage;
    while (!stage || (unrolls_ && unrollShortLoops(*stage, pieces))) stage = attempt(pieces, reductionBoxes);
    lowered_.stages.push_back(std::move(*stage));
    for (const Piece& piece : pieces) stored_[piece.tensor] = piece.buffer;
  }

  // Empty if it met an obstacle and refined the loops to get past it.
  std::optional<Stage> attempt(std::list<Piece>& pieces, Inliner::ReductionBoxes& reductionBoxes) const {
    Inliner inliner(stored_, reductionBoxes, kCopiesPerPiece * pieces.size(), unrolls_);
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
      try {
        inliner.assign(*piece->tensor, piece->buffer, piece->box);
      } catch (const Obstacle& obstacle) {
        if (obstacle.remedy == Remedy::Split) {
          obstacle.box->split(obstacle.axis, obstacle.amount);
        } else if (obstacle.remedy == Remedy::Cut &&
                   (pieces.size() < kMostPieces || obstacle.tensor == piece->tensor)) {
          pieces.insert(std::next(piece),
                        {piece->tensor, piece->buffer, piece->box.cut(obstacle.axis, obstacle.amount)});
        } else {
          throw;
        }
        return std::nullopt;
      }
    }
    Stage stage = std::move(inliner).finish();
    coalesce(stage);
    return stage;
  }

  static bool unrollShortLoops(const Stage& stage, std::list<Piece>& pieces) {
    const std::vector<std::int64_t>& extents = stage.expressions->extents;
    const std::size_t before = pieces.size();
    auto piece = pieces.begin();
    for (const Assignment& assignment : stage.assignments) {
      const auto next = std::next(piece);
      const std::vector<Variable>& loops = assignment.variables;
      const std::int64_t inner = loops.size() > 1 ? extents[loops.back()] : 0;
      if (inner > 0 && inner <= kLongestUnrolledLoop && extents[loops[loops.size() - 2]] > 2 * kLongestUnrolledLoop &&
          pieces.size() < kMostPieces) {
        for (std::int64_t left = piece->box.axes.back().extent; left > 1; --left, ++piece) {
          pieces.insert(next, {piece->tensor, piece->buffer, piece->box.cut(piece->box.axes.size() - 1, 1)});
        }
      }
      piece = next;
    }
    return pieces.size() != before;
  }

  const ir::Block& region_;
  bool unrolls_;
  std::unordered_set<const ir::Value*> forced_;
  Inliner::BufferMap stored_;
  Lowered lowered_;
};

}  // namespace

std::optional<Lowered> lower(const Outline& outline) { return Planner(outline).run(); }

}  // namespace taper::fuser
