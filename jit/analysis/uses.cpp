#include "jit/analysis/uses.h"

#include <algorithm>
#include <ranges>

namespace taper::jit {
namespace {

using ir::Form;

bool worksOnTensors(const ir::Node& node) { return node.isIsolated() || node.op->name().starts_with("tensor."); }

}  // namespace

bool isFlat(const ir::Block& body) {
  return std::ranges::all_of(body.nodes, [](const auto& node) {
    const Form form = node->form();
    if (form == Form::Primitive)
      return !node->op->has(ir::kWorld | ir::kRandom | (worksOnTensors(*node) ? ir::kWrites : 0));
    return node->isIsolated() || form == Form::Constant || form == Form::Guard || form == Form::GlobalGet ||
           form == Form::Return;
  });
}

const ir::Value& ownerOf(const ir::Value& value) {
  const ir::Value* owner = &value;
  while (isView(*owner)) owner = owner->node->operands.front();
  return *owner;
}

Uses::Uses(const ir::Block& body) {
  for (const auto& node : body.nodes) {
    for (const ir::Value* operand : node->operands) users_[operand].push_back(node.get());
  }
  for (const auto& each : std::views::reverse(body.nodes)) {
    const ir::Node& node = *each;
    if (!worksOnTensors(node)) escaping_.insert(node.operands.begin(), node.operands.end());
    if (node.op->has(ir::kViews) && escapes(*node.result())) escaping_.insert(node.operands.front());
  }
}

std::span<ir::Node* const> Uses::of(const ir::Value& value) const {
  const auto found = users_.find(&value);
  return found == users_.end() ? std::span<ir::Node* const>() : found->second;
}

}  // namespace taper::jit
