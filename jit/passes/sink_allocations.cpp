#include <algorithm>

#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"

namespace taper::jit {
namespace {

// What these make depends on their operands' identities alone, so it is the same whenever they run.
bool isAllocation(const ir::Node* node) {
  return isOp(node, "tuple.new") || isOp(node, "list.new") || isOp(node, "dict.new") || isOp(node, "set.new");
}

class Sinker {
 public:
  void run(ir::Block& body) {
    survey(body, {});
    if (!allocations_.empty()) sink(body);
  }

 private:
  struct Place {
    const ir::Block* outer = nullptr;
    ir::Form form = ir::Form::Block;  // Of the node that has the block as a region.
    int depth = 0;
  };

  // The block that holds the first use and the last holds those between them too.
  struct Users {
    const ir::Block* first = nullptr;
    const ir::Block* last = nullptr;
  };

  void survey(const ir::Block& block, Place place) {
    places_[&block] = place;
    for (const auto& node : block.nodes) {
      for (const ir::Value* operand : node->operands) {
        const auto found = allocations_.find(operand->node);
        if (found == allocations_.end()) continue;
        if (!found->second.first) found->second.first = &block;
        found->second.last = &block;
      }
      if (isAllocation(node.get())) allocations_.emplace(node.get(), Users{});
      for (const ir::Block& region : node->regions) survey(region, {&block, node->form(), place.depth + 1});
    }
  }

  // The innermost arm of an `if` that holds all the users, or null. In a loop, each round would get a new object.
  const ir::Block* armFor(Users users, const ir::Block& home) const {
    if (!users.first) return nullptr;
    while (users.first != users.last) {
      const ir::Block*& deeper =
          places_.at(users.first).depth > places_.at(users.last).depth ? users.first : users.last;
      deeper = places_.at(deeper).outer;
    }
    const ir::Block* arm = nullptr;
    for (const ir::Block* block = users.first; block != &home; block = places_.at(block).outer) {
      const ir::Form form = places_.at(block).form;
      if (form != ir::Form::If && form != ir::Form::Block) arm = nullptr;
      if (form == ir::Form::If && !arm) arm = block;
    }
    return arm;
  }

  void sink(ir::Block& block) {
    for (auto& node : std::exchange(block.nodes, std::move(arriving_[&block]))) {
      const auto found = allocations_.find(node.get());
      const ir::Block* arm = found == allocations_.end() ? nullptr : armFor(found->second, block);
      for (ir::Block& region : node->regions) sink(region);
      (arm ? arriving_[arm] : block.nodes).push_back(std::move(node));
    }
  }

  std::unordered_map<const ir::Block*, Place> places_;
  std::unordered_map<const ir::Node*, Users> allocations_;
  std::unordered_map<const ir::Block*, std::vector<std::unique_ptr<ir::Node>>> arriving_;
};

}  // namespace

void sinkAllocations(ir::Function& function) { Sinker().run(function.body); }

}  // namespace taper::jit
