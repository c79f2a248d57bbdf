#include <map>

#include "ir/text.h"
#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"

namespace taper::jit {

void mergeTensors(ir::Function& function) {
  const Uses uses(function.body);
  std::map<std::string, ir::Value*> tuples;
  std::map<std::pair<const ir::OpDef*, std::vector<ir::Value*>>, ir::Value*> tensors;
  ir::Mapping replacements;
  for (auto& node : std::exchange(function.body.nodes, {})) {
    replacements.applyTo(*node);
    ir::Value* const result = node->results.size() == 1 ? node->result() : nullptr;
    ir::Value* earlier = result;
    // A constant tuple is an object too, but the sizes in one are all that a tensor operator sees.
    if (result && !uses.escapes(*result) && node->attribute.is(rt::Tag::Tuple))
      earlier = tuples.emplace(ir::printConstant(node->attribute), result).first->second;
    if (result && result->type.pattern() && node->op->name().starts_with("tensor."))
      earlier = tensors.emplace(std::pair(node->op, node->operands), result).first->second;
    if (earlier != result && !uses.escapes(*result) && earlier->type == result->type) {
      replacements.values[result] = earlier;
    } else {
      function.body.nodes.push_back(std::move(node));
    }
  }
}

}  // namespace taper::jit
