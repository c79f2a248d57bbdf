#include "jit/analysis/steadiness.h"

#include "ir/tensor_rule.h"
#include "jit/analysis/uses.h"

namespace taper::jit {
namespace {

using ir::Trust;

// A value is kept only if it is at most this much more than twice the size of the weights that it comes from.
constexpr std::int64_t kSpareBytes = 4 << 20;

// Of an operator on constants: filling, counting and integer arithmetic cost a kernel next to nothing.
bool isCheap(const ir::Node& node) {
  const ir::TensorRule* rule = node.op->tensorRule;
  const rt::Layout* source = node.operands.front()->type.layout();
  if (source && source->device != node.result()->type.layout()->device) return false;
  return rule && rule->kind != ir::TensorRule::Kind::Reduction &&
         (rule->kind != ir::TensorRule::Kind::Pointwise || !rt::isInexact(node.result()->type.layout()->dtype));
}

}  // namespace

Steadiness::Steadiness(const ir::Block& body) {
  for (const auto& node : body.nodes) {
    if (node->op->name().starts_with("tensor.") && node->result()->type.layout())
      facts_[node->result()] = derive(*node);
  }
}

Steadiness::Facts Steadiness::factsOf(const ir::Value& value) const {
  if (value.constant()) return {Trust::Weight};
  if (value.trust != Trust::None && value.type.layout()) return {value.trust, value.type.layout()->bytes()};
  const auto found = facts_.find(&value);
  return found == facts_.end() ? Facts() : found->second;
}

Steadiness::Facts Steadiness::derive(const ir::Node& node) const {
  Facts facts{Trust::Weight};
  for (const ir::Value* operand : node.operands) {
    const Facts own = factsOf(*operand);
    facts.trust = std::min(facts.trust, own.trust);
    facts.sourceBytes =
        isOp(&node, "tensor.cat") ? facts.sourceBytes + own.sourceBytes : std::max(facts.sourceBytes, own.sourceBytes);
    facts.isCostly = facts.isCostly || own.isCostly;
  }
  if (node.op->has(ir::kViews)) return facts;
  const bool packs = node.op->name().starts_with("tensor.pack");
  if (packs
          ? facts.trust == Trust::None
          : facts.trust != Trust::Weight || node.result()->type.layout()->bytes() > 2 * facts.sourceBytes + kSpareBytes)
    return {};
  return {Trust::Weight, std::min(facts.sourceBytes, INT64_MAX >> 24U),
          facts.isCostly || facts.sourceBytes > 0 || !isCheap(node)};
}

}  // namespace taper::jit
