// Turns a flat graph into an Executable's steps.
#include "ir/text.h"
#include "jit/analysis/uses.h"
#include "jit/executable.h"
#include "jit/replay.h"

namespace taper::jit {

class Executable::Assembler {
 public:
  Assembler(Executable& target, const ir::Block& body) : target_(target), body_(body), uses_(body) {}

  void run() {
    if (target_.workshop_) target_.plan_ = planMemory(body_);
    for (const MemoryPlan::Entry& entry : target_.plan_.entries) resident_.insert(entry.tensor);
    for (const auto& parameter : body_.parameters) define(*parameter);
    for (const auto& node : body_.nodes) add(*node);
    for (const MemoryPlan::Entry& entry : target_.plan_.entries) target_.planned_.push_back(slots_.at(entry.tensor));
    addReleases();
  }

 private:
  using Kind = Step::Kind;

  Slot addSlot(rt::Value initial = {}) {
    target_.frame_.push_back(std::move(initial));
    return target_.frame_.size() - 1;
  }

  void define(const ir::Value& value) {
    const Slot slot = slots_[&value] = addSlot();
    if (resident_.contains(&value) || !value.type.mayBeObject()) return;
    target_.transients_.push_back(slot);
    if (value.node && value.type.pattern()) lastUses_[slot] = target_.steps_.size();
  }

  Step stepFor(Kind kind, const ir::Node& node, std::span<ir::Value* const> operands) {
    const ir::Type type = node.results.empty() ? ir::Type() : node.results.front()->type;
    Step step{.kind = kind,
              .isLate = hasKernels_,
              .hasPattern = type.pattern() != nullptr,
              .tags = type.tags(),
              .firstSlot = static_cast<std::uint32_t>(target_.slots_.size()),
              .operandCount = static_cast<std::uint32_t>(operands.size()),
              .result = static_cast<Slot>(target_.frame_.size()),
              .op = node.op,
              .node = &node};
    for (const ir::Value* operand : operands) target_.slots_.push_back(slots_.at(operand));
    if (node.form() != ir::Form::Guard) {
      for (const auto& result : node.results) define(*result);
    }
    step.isKernel = kind == Kind::Launch || kind == Kind::Replay || node.op->computesTensors;
    step.transientsSoFar = target_.transients_.size();
    hasKernels_ = hasKernels_ || step.isKernel;
    return step;
  }

  Step& addStep(Kind kind, const ir::Node& node, std::span<ir::Value* const> operands) {
    return target_.steps_.emplace_back(stepFor(kind, node, operands));
  }

  // Such a comparison is made by its guards' own steps.
  bool isOnlyGuarded(const ir::Node* node) const {
    return isOp(node, "value.same") && std::ranges::all_of(uses_.of(*node->result()), [](const ir::Node* user) {
             return user->form() == ir::Form::Guard && user->results.empty();
           });
  }

  void addGuard(const ir::Node& guard) {
    const ir::Value& tested = *guard.operands.front();
    if (!guard.results.empty()) {
      slots_[guard.result()] = slots_.at(&tested);
      addStep(Kind::Admit, guard, guard.operands);
    } else if (isOnlyGuarded(tested.node)) {
      dropImpliedTest(*tested.node);
      addStep(Kind::Pin, guard, tested.node->operands);
    } else {
      ++addStep(Kind::Pin, guard, guard.operands).operandCount;
      target_.slots_.push_back(addSlot(rt::Value::ofBool(true)));
    }
  }

  // A value that is the same as a constant has its tag.
  void dropImpliedTest(const ir::Node& comparison) {
    const Step* last = target_.steps_.empty() ? nullptr : &target_.steps_.back();
    const rt::Value* constant = comparison.operands.back()->constant();
    if (last && last->kind == Kind::Admit && !last->hasPattern && last->node->result() == comparison.operands.front() &&
        constant && last->node->result()->type.admits(*constant))
      target_.steps_.pop_back();
  }

  void addIsolated(const ir::Node& node) {
    const bool isGroup = node.form() == ir::Form::Group;
    const bool isReplay = node.form() == ir::Form::Replay;
    addStep(isGroup    ? Kind::Launch
            : isReplay ? Kind::Replay
                       : Kind::Recall,
            node, node.operands)
        .detail = target_.details_.size();
    Detail& detail = target_.details_.emplace_back();
    if (isGroup) {
      detail.compilation = &target_.workshop_->compiler.submit(node);
    } else if (isReplay) {
      detail.replay = std::make_shared<Replay>(node.regions.front(), *target_.workshop_);
    } else {
      detail.derivation = {&rt::Recipe::described(ir::print(node.regions.front())),
                           std::vector<rt::Derivation::Source>(node.operands.size())};
      target_.keptBytes_ += node.result()->type.layout()->bytes();
      detail.wastedBefore = detail.derivation.recipe->wasted;
    }
  }

  void add(const ir::Node& node) {
    if (node.form() == ir::Form::Constant) {
      slots_[node.result()] = addSlot(node.attribute);
    } else if (node.form() == ir::Form::Guard) {
      addGuard(node);
    } else if (node.isIsolated()) {
      addIsolated(node);
    } else if (node.isTerminator()) {
      for (const ir::Value* operand : node.operands) target_.outputs_.push_back(slots_.at(operand));
    } else if (isOp(&node, "tensor.restride") && resident_.contains(node.operands.front()) &&
               std::all_of(node.operands.begin() + 1, node.operands.end(), std::mem_fn(&ir::Value::constant))) {
      resident_.insert(node.result());
      target_.plannedViews_.push_back(stepFor(Kind::Call, node, node.operands));
    } else if (!isOnlyGuarded(&node)) {
      addStep(node.form() == ir::Form::GlobalGet ? Kind::Global : Kind::Call, node, node.operands);
    }
  }

  // A tensor goes after its last use, so that its memory is free for the next. Other objects can wait for the end.
  void addReleases() {
    for (std::size_t index = 0; index < target_.steps_.size(); ++index) {
      for (const Slot slot : target_.operandsOf(target_.steps_[index])) {
        if (lastUses_.contains(slot)) lastUses_[slot] = index;
      }
    }
    for (const Slot slot : target_.outputs_) lastUses_.erase(slot);
    std::vector<std::vector<Slot>> released(target_.steps_.size());
    for (const auto& [slot, index] : lastUses_) released[index].push_back(slot);
    std::vector<Slot> slots;
    const auto move = [&](Step& step, std::span<const Slot> more) {
      const std::span<const Slot> operands = target_.operandsOf(step);
      step.firstSlot = slots.size();
      step.releaseCount = more.size();
      slots.insert(slots.end(), operands.begin(), operands.end());
      slots.insert(slots.end(), more.begin(), more.end());
    };
    for (std::size_t index = 0; index < released.size(); ++index) move(target_.steps_[index], released[index]);
    for (Step& view : target_.plannedViews_) move(view, {});
    target_.slots_ = std::move(slots);
  }

  Executable& target_;
  const ir::Block& body_;
  Uses uses_;
  std::unordered_map<const ir::Value*, Slot> slots_;
  std::unordered_set<const ir::Value*> resident_;
  std::map<Slot, std::size_t> lastUses_;
  bool hasKernels_ = false;
};

Executable::Executable(const ir::Block& body, Workshop* workshop) : workshop_(workshop) {
  Assembler(*this, body).run();
}

}  // namespace taper::jit
