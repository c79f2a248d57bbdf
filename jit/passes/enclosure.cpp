#include "jit/passes/enclosure.h"

namespace taper::jit {

void Enclosure::copyIn(const ir::Node& node) {
  ir::Block& region = owner_.regions.front();
  for (ir::Value* operand : node.operands) {
    if (inside_.values.contains(operand)) continue;
    if (isCopied_(*operand)) {
      copyIn(*operand->node);
    } else {
      owner_.operands.push_back(operand);
      inside_.values[operand] = region.addParameter(operand->type);
    }
  }
  region.nodes.push_back(ir::clone(node, inside_));
}

ir::Value* Enclosure::addResult(ir::Value& original) {
  results_.push_back(inside_(&original));
  return owner_.addResult(original.type);
}

void Enclosure::close() {
  ir::Builder{&owner_.regions.front(), owner_.span}.jump(ir::Form::Exit, owner_, std::move(results_));
}

}  // namespace taper::jit
