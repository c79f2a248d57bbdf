#include "jit/analysis/steadiness.h"

#include "ir/tensor_rule.h"
#include "jit/analysis/uses.h"

namespace taper::jit {
namespace {

using ir::Trust;

// A value is kept only if it is at most this much more than twice the size of the weights that it comes from.
constexpr std::int64_t kSpareBytes = 4 << 20;

std::int64_t bytesOf(const ir::Value& value) {
  return value.type.layout()->count() * rt::sizeOf(value.type.layout()->dtype);
}

// Of an operator on constants: filling, counting and integer arithmetic cost a kernel next to nothing.
bool isCheap(const ir::Node& node) {
  const ir::TensorRule* rule = node.op->tensorRule;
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
  if (value.trust != Trust::None && value.type.layout()) return {value.trust, bytesOf(value)};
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
  const bool packs = isOp(&node, "tensor.pack") || isOp(&node, "tensor.pack_filters");
  if (packs ? facts.trust == Trust::None
            : facts.trust != Trust::Weight || bytesOf(*node.result()) > 2 * facts.sourceBytes + kSpareBytes)
    return {};
  return {Trust::Weight, std::min(facts.sourceBytes, INT64_MAX >> 24U),
          facts.isCostly || facts.sourceBytes > 0 || !isCheap(node)};
}

}  // namespace taper::jit
