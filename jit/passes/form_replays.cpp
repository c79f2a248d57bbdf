#include <algorithm>
#include <unordered_set>

#include "jit/analysis/uses.h"
#include "jit/passes/enclosure.h"
#include "jit/passes/passes.h"

namespace taper::jit {
namespace {

// A graph's operands and results may have to be copied, so one of fewer kernels would save nothing.
constexpr std::size_t kFewestKernels = 4;

bool isFixedOnGpu(const ir::Value& value) {
  return value.type.layout() && value.type.layout()->device == rt::Device::Cuda;
}

// Sorts the nodes into those that can go before the kernels, the kernels, and the rest.
class Gatherer {
 public:
  explicit Gatherer(ir::Block& body) : body_(body) {
    bool hasWritten = false;
    for (const auto& node : body.nodes) {
      // What the region has made is filled in order.
      hasWritten = hasWritten || node->op->has(ir::kWrites) || node->isTerminator();
      const bool isLate =
          std::ranges::any_of(node->operands, [&](const ir::Value* each) { return late_.contains(each->node); });
      if (!hasWritten && isKernel(*node)) {
        kernels_.insert(node.get());
      } else if (!hasWritten && isCopiedIn(*node)) {
        copiable_.insert(node.get());
      }
      if (hasWritten || isLate || kernels_.contains(node.get())) late_.insert(node.get());
    }
  }

  void run() {
    if (kernels_.size() < kFewestKernels) return;
    std::vector<std::unique_ptr<ir::Node>> nodes = std::exchange(body_.nodes, {});
    for (auto& node : nodes) {
      if (!late_.contains(node.get())) body_.nodes.push_back(std::move(node));
    }
    std::erase(nodes, nullptr);
    ir::Mapping replacements = addReplay(nodes);
    for (auto& node : nodes) {
      if (!kernels_.contains(node.get())) replacements.applyTo(*body_.nodes.emplace_back(std::move(node)));
    }
  }

 private:
  bool hasUsableOperands(const ir::Node& node) const {
    return std::ranges::all_of(node.operands, [&](const ir::Value* operand) {
      return operand->constant() || kernels_.contains(operand->node) || copiable_.contains(operand->node) ||
             (isFixedOnGpu(*operand) && !late_.contains(operand->node));
    });
  }

  bool isKernel(const ir::Node& node) const {
    return (node.form() == ir::Form::Group || node.op->computesTensors) && hasUsableOperands(node) &&
           std::ranges::all_of(node.results, [](const auto& result) { return isFixedOnGpu(*result); });
  }

  // Views, and tuples of indices, cost nothing to make on both sides.
  bool isCopiedIn(const ir::Node& node) const {
    return ((node.op->has(ir::kViews) && isFixedOnGpu(*node.result())) || isOp(&node, "tuple.new")) &&
           hasUsableOperands(node);
  }

  // Every kernel's result becomes one of its own. Removing dead code leaves those that are used.
  ir::Mapping addReplay(std::span<const std::unique_ptr<ir::Node>> nodes) {
    Enclosure replay(ir::Builder{&body_, nodes.front()->span}.add(ir::Form::Replay),
                     [&](const ir::Value& operand) { return operand.constant() || copiable_.contains(operand.node); });
    ir::Mapping outside;
    for (const auto& node : nodes) {
      if (!kernels_.contains(node.get())) continue;
      replay.copyIn(*node);
      for (const auto& result : node->results) outside.values[result.get()] = replay.addResult(*result);
    }
    replay.close();
    return outside;
  }

  ir::Block& body_;
  std::unordered_set<const ir::Node*> kernels_;
  std::unordered_set<const ir::Node*> copiable_;
  std::unordered_set<const ir::Node*> late_;  // The kernels, and whatever has to follow one.
};

}  // namespace

void formReplays(ir::Function& function) {
  Gatherer(function.body).run();
  removeDeadCode(function);
}

}  // namespace taper::jit
