#include <algorithm>
#include <unordered_set>

#include "ir/tensor_rule.h"
#include "jit/passes/passes.h"

namespace taper::jit {
namespace {

using ir::Form;
using Values = std::vector<std::unique_ptr<ir::Value>>;

// A tensor operator whose layouts are all fixed has had its shapes checked. Only its elements could make it raise, as
// integers do when they are indices or divisors.
bool cannotRaise(const ir::Node& node) {
  if (node.form() != Form::Primitive || !node.result()->type.pattern()) return false;
  const ir::TensorRule* rule = node.op->tensorRule;
  const auto isFixed = [&](const ir::Value* operand) {
    return operand->constant() || operand->type.layout() ||
           (rule && rule->kind == ir::TensorRule::Kind::Pointwise && !operand->type.mayBeObject());
  };
  if (rule && rule->kind == ir::TensorRule::Kind::Convert && node.operands[2]->type.is(rt::Tag::None))
    return node.operands[0]->type.pattern() != nullptr;
  if (!node.result()->type.layout() || !std::ranges::all_of(node.operands, isFixed)) return false;
  if (rule) return rule->hazard == ir::Hazard::None;
  return std::ranges::all_of(node.operands, [](const ir::Value* operand) {
    return operand->constant() || (operand->type.layout() && rt::isInexact(operand->type.layout()->dtype));
  });
}

bool hasEffects(const ir::Node& node) {
  if (node.isTerminator() || !node.regions.empty()) return true;
  return node.op->has((cannotRaise(node) ? 0 : ir::kRaises) | ir::kWrites | ir::kRandom | ir::kWorld |
                      ir::kCallsScript);
}

// The values that a node's operands are passed to, for the nodes that only pass them on.
Values* receiversOf(ir::Node& node) {
  if (node.form() == Form::Exit) return &node.target->results;
  if (node.form() == Form::Continue) return &node.target->regions.front().parameters;
  return node.form() == Form::Loop || node.isIsolated() ? &node.regions.front().parameters : nullptr;
}

class Sweeper {
 public:
  bool run(ir::Block& body) {
    mark(body);
    ir::walk(body, [&](ir::Node& node) {
      if (const Values* receivers = receiversOf(node)) {
        for (std::size_t index = receivers->size(); index-- > 0;) {
          if (isDead((*receivers)[index]))
            node.operands.erase(node.operands.begin() + static_cast<std::ptrdiff_t>(index));
        }
      }
    });
    return sweep(body);
  }

 private:
  bool isDead(const std::unique_ptr<ir::Value>& value) const { return !live_.contains(value.get()); }

  void mark(const ir::Block& body) {
    std::unordered_map<const ir::Value*, std::vector<ir::Value*>> sources;
    std::vector<ir::Value*> pending;
    ir::walk(body, [&](ir::Node& node) {
      if (const Values* receivers = receiversOf(node)) {
        for (std::size_t index = 0; index < receivers->size(); ++index)
          sources[(*receivers)[index].get()].push_back(node.operands[index]);
      } else if (hasEffects(node)) {
        effective_.insert(&node);
        pending.insert(pending.end(), node.operands.begin(), node.operands.end());
      } else {
        sources[node.result()] = node.operands;
      }
    });
    while (!pending.empty()) {
      const ir::Value* value = pending.back();
      pending.pop_back();
      if (live_.insert(value).second) std::ranges::copy(sources[value], std::back_inserter(pending));
    }
  }

  // True if a region went, which may leave its condition dead.
  bool sweep(ir::Block& block) {
    bool again = false;
    const auto dead = [&](const auto& value) { return isDead(value); };
    std::erase_if(block.nodes, [&](const std::unique_ptr<ir::Node>& node) {
      if (node->regions.empty())
        return !node->isTerminator() && !effective_.contains(node.get()) && isDead(node->results.front());
      std::erase_if(node->results, dead);
      if (Values* parameters = receiversOf(*node)) std::erase_if(*parameters, dead);
      for (ir::Block& region : node->regions) again = sweep(region) || again;
      const bool doesNothing =
          node->results.empty() && std::ranges::all_of(node->regions, [&](const ir::Block& region) {
            return region.nodes.size() == 1 && region.terminator().form() == Form::Exit &&
                   region.terminator().target == node.get();
          });
      again = again || doesNothing;
      return doesNothing;
    });
    return again;
  }

  std::unordered_set<const ir::Value*> live_;
  std::unordered_set<const ir::Node*> effective_;  // Found beforehand, as the sweep frees the operands that tell.
};

}  // namespace

void removeDeadCode(ir::Function& function) {
  while (Sweeper().run(function.body)) {
  }
}

}  // namespace taper::jit
