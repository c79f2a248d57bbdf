#include <algorithm>
#include <unordered_map>

#include "fuser/fuser.h"
#include "jit/passes/enclosure.h"
#include "jit/passes/passes.h"

namespace taper::jit {
namespace {

// Compile time grows faster than a group does, and the gain from fusing does not.
constexpr std::size_t kLargestGroup = 96;

// Each `cat` that reads another cuts the loops into more pieces, as in a repeated stencil.
constexpr int kDeepestSeams = 3;

// A copy that changes which dimension is innermost has a precompiled kernel that moves whole squares of elements.
bool transposes(const ir::Node& node) {
  constexpr std::int64_t kShortestSide = 16;
  const rt::Layout* source = node.op->name() == "tensor.convert" ? node.operands.front()->type.pattern() : nullptr;
  const rt::Layout* result = source ? node.result()->type.pattern() : nullptr;
  if (!result || result->device != rt::Device::Cpu || source->dtype != rt::DType::Float32 ||
      result->dtype != source->dtype || !(source->sizes == result->sizes))
    return false;
  const auto innermost = [](const rt::Layout& pattern) {
    for (std::int64_t dimension = 0; dimension < pattern.rank(); ++dimension) {
      const std::int64_t size = pattern.sizes[dimension];
      if (pattern.strides[dimension] == 1 && (size >= kShortestSide || size == ir::kVaries)) return dimension;
    }
    return std::int64_t{-1};
  };
  return std::min(innermost(*source), innermost(*result)) >= 0 && innermost(*source) != innermost(*result);
}

// A group stays open while other nodes can go before it, which also lifts guards above the kernels. Views are held
// back: each group that reads one gets a copy, and the view itself is made only if something else needs it.
class Grouper {
 public:
  explicit Grouper(ir::Block& block) : block_(block) {}

  void run() {
    for (auto& node : std::exchange(block_.nodes, {})) {
      replacements_.applyTo(*node);
      if (!fuser::canFuse(*node) || transposes(*node) ||
          (fuser::isView(*node) && views_.contains(node->operands.front()))) {
        addUnfused(std::move(node));
      } else if (fuser::isView(*node)) {
        const ir::Value* view = node->result();
        recentViews_.push_back(node.get());
        views_[view] = std::move(node);
      } else {
        if (!open_.empty() && !canJoin(*node)) close();
        replacements_.applyTo(*node);
        if (fuser::varies(*node)) makeViews(*node);
        defined_.emplace(node->result(), seamsOf(*node));
        open_.push_back(std::move(node));
        if (open_.size() == kLargestGroup) close();
      }
    }
  }

 private:
  const ir::Value* baseOf(const ir::Value* value) const {
    return views_.contains(value) ? value->node->operands.front() : value;
  }

  int seamsOf(const ir::Node& node) const {
    int depth = 0;
    for (const ir::Value* operand : node.operands) {
      if (const auto member = defined_.find(baseOf(operand)); member != defined_.end())
        depth = std::max(depth, member->second);
    }
    return depth + (node.op->name() == "tensor.cat" ? 1 : 0);
  }

  // A kernel for sizes that vary has no views inside it.
  bool canJoin(const ir::Node& node) const {
    const auto isViewOfMember = [&](const ir::Value* operand) {
      return views_.contains(operand) && defined_.contains(baseOf(operand));
    };
    const auto deviceOf = [](const ir::Node& each) { return each.result()->type.pattern()->device; };
    return deviceOf(node) == deviceOf(*open_.front()) && seamsOf(node) <= kDeepestSeams &&
           fuser::varies(node) == fuser::varies(*open_.front()) &&
           !(fuser::varies(node) && std::ranges::any_of(node.operands, isViewOfMember));
  }

  void makeViews(const ir::Node& user) {
    for (const ir::Value* operand : user.operands) {
      if (auto view = views_.extract(operand)) block_.nodes.push_back(std::move(view.mapped()));
    }
  }

  void addUnfused(std::unique_ptr<ir::Node> node) {
    const bool isBarrier = node->isTerminator() || (!node->regions.empty() && !node->isIsolated()) ||
                           node->op->has(ir::kWrites | ir::kWorld | ir::kCallsScript);
    const auto waits = [&](const ir::Value* operand) { return defined_.contains(baseOf(operand)); };
    if (isBarrier || std::ranges::any_of(node->operands, waits)) close();
    const auto adopt = [&](ir::Node& user) {
      replacements_.applyTo(user);
      makeViews(user);
    };
    adopt(*node);
    for (ir::Block& region : node->regions) {
      ir::walk(region, adopt);
      if (!node->isIsolated()) Grouper(region).run();
    }
    block_.nodes.push_back(std::move(node));
  }

  // Every member becomes a result. Removing dead code leaves those that are used.
  void close() {
    if (open_.empty()) return;
    Enclosure group(ir::Builder{&block_, open_.back()->span}.add(ir::Form::Group),
                    [&](const ir::Value& operand) { return operand.constant() || views_.contains(&operand); });
    for (auto& member : std::exchange(open_, {})) {
      group.copyIn(*member);
      ir::Value* const result = replacements_.values[member->result()] = group.addResult(*member->result());
      result->origin = member->result()->origin;
      replaced_.push_back(std::move(member));
    }
    group.close();
    for (ir::Node* view : std::exchange(recentViews_, {})) replacements_.applyTo(*view);
    defined_.clear();
  }

  ir::Block& block_;
  std::vector<std::unique_ptr<ir::Node>> open_;
  std::unordered_map<const ir::Value*, int> defined_;  // By the open group, with the depth of their seams.
  std::unordered_map<const ir::Value*, std::unique_ptr<ir::Node>> views_;
  std::vector<ir::Node*> recentViews_;  // Only these can be of the open group's members.
  ir::Mapping replacements_;
  // Kept so that their addresses, which are keys above, are not reused.
  std::vector<std::unique_ptr<ir::Node>> replaced_;
};

}  // namespace

void formGroups(ir::Function& function) {
  Grouper(function.body).run();
  removeDeadCode(function);
}

}  // namespace taper::jit
