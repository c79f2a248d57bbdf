#include <algorithm>

#include "jit/analysis/steadiness.h"
#include "jit/passes/passes.h"

namespace taper::jit {
namespace {

enum class Phase : std::uint8_t { Checks, Weights, Work };

}  // namespace

// Nothing in a flat graph changes what came from outside, and any failure abandons it all, so only data orders its
// nodes.
void hoistInvariants(ir::Function& function) {
  const Steadiness steadiness(function.body);
  std::unordered_map<const ir::Node*, Phase> phases;
  for (const auto& node : function.body.nodes) {
    Phase phase = Phase::Checks;
    if (node->isTerminator() || node->form() == ir::Form::Group || node->op->has(ir::kWrites | ir::kAllocates))
      phase = Phase::Work;
    if (node->op->has(ir::kViews)) phase = Phase::Checks;
    if (node->form() == ir::Form::Once || (node->op->computesTensors && steadiness.isWeight(*node->result())))
      phase = Phase::Weights;
    for (const ir::Value* operand : node->operands) {
      if (operand->node) phase = std::max(phase, phases.at(operand->node));
    }
    phases[node.get()] = phase;
  }
  std::ranges::stable_sort(function.body.nodes, {}, [&](const auto& node) { return phases.at(node.get()); });
}

}  // namespace taper::jit
