#include <algorithm>

#include "ir/builder.h"
#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"
#include "runtime/error.h"

namespace taper::jit {
namespace {

using ir::Form;

// An operator that could make a large object from small constants is left to run when it is reached.
bool isFoldable(const ir::Node& node) {
  const bool isSmall = !node.result()->type.mayBeObject() || node.op->effects == ir::kPure;
  return isSmall && (node.op->effects & ~ir::kRaises) == 0 && std::ranges::all_of(node.operands, &ir::Value::constant);
}

// The earlier value that a node gives back, or null.
ir::Value* passedOnBy(const ir::Node& node) {
  ir::Value* passed = nullptr;
  if (node.form() == Form::Cast || node.form() == Form::Refine) {
    passed = node.operands.front();
  } else if (isOp(&node, "tuple.get") && isOp(node.operands[0]->node, "tuple.new") && node.operands[1]->constant()) {
    const std::vector<ir::Value*>& items = node.operands[0]->node->operands;
    const std::int64_t index = node.operands[1]->constant()->asInt();
    if (index >= 0 && index < std::ssize(items)) passed = items[index];
  }
  return passed && passed->type.isSubtypeOf(node.result()->type) ? passed : nullptr;
}

class Folder {
 public:
  void fold(ir::Block& block) {
    for (auto& node : std::exchange(block.nodes, {})) {
      if (block.nodes.empty() || !block.terminator().isTerminator()) add(block, node);
      if (node) erased_.push_back(std::move(node));
    }
  }

 private:
  // Moves `node` into the block, unless something simpler can stand for it.
  void add(ir::Block& block, std::unique_ptr<ir::Node>& node) {
    replacements_.applyTo(*node);
    if (const std::optional<rt::Value> known = valueOf(*node)) {
      replacements_.values[node->result()] = ir::Builder{&block, node->span}.constant(*known);
      return;
    }
    if (ir::Value* same = passedOnBy(*node)) {
      replacements_.values[node->result()] = same;
      return;
    }
    if (const rt::Value* test = node->form() == Form::If ? node->operands.front()->constant() : nullptr) {
      node->regions.erase(node->regions.begin() + (test->asBool() ? 1 : 0));
      node->operands.clear();
      node->op = &ir::op(Form::Block);
    }
    if (node->form() == Form::Exit) ++exits_[node->target];
    for (ir::Block& region : node->regions) fold(region);
    const bool isPlainBlock = node->form() == Form::Block && node->operands.empty();
    if (!isPlainBlock || !flatten(block, *node)) block.nodes.push_back(std::move(node));
  }

  static std::optional<rt::Value> valueOf(const ir::Node& node) {
    if (node.form() == Form::IsA) {
      const ir::Type& type = node.operands.front()->type;
      const bool always = type.isSubtypeOf(node.tested);
      return always || (type.tags() & node.tested.tags()) == 0 ? std::optional(rt::Value::ofBool(always))
                                                               : std::nullopt;
    }
    if (node.form() != Form::Primitive || !isFoldable(node)) return std::nullopt;
    std::vector<rt::Value> operands;
    operands.reserve(node.operands.size());
    for (const ir::Value* operand : node.operands) operands.push_back(*operand->constant());
    rt::Value result;
    if (node.op->run(operands, result)) return result;
    rt::takePending();
    return std::nullopt;
  }

  // A block that is left only at its end, or never, needs no region.
  bool flatten(ir::Block& outer, ir::Node& node) {
    std::vector<std::unique_ptr<ir::Node>>& inner = node.regions.front().nodes;
    const bool endsInExit = inner.back()->target == &node;
    if (exits_[&node] != (endsInExit ? 1 : 0)) return false;
    if (endsInExit) {
      for (std::size_t index = 0; index < node.results.size(); ++index)
        replacements_.values[node.results[index].get()] = inner.back()->operands[index];
      inner.pop_back();
    }
    std::ranges::move(inner, std::back_inserter(outer.nodes));
    return true;
  }

  ir::Mapping replacements_;
  std::unordered_map<const ir::Node*, int> exits_;
  // Kept so that their addresses, which are keys above, are not reused.
  std::vector<std::unique_ptr<ir::Node>> erased_;
};

}  // namespace

void foldConstants(ir::Function& function) { Folder().fold(function.body); }

}  // namespace taper::jit
