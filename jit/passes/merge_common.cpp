#include <map>

#include "jit/passes/passes.h"

namespace taper::jit {
namespace {

using ir::Form;

// A repeat of a node that may raise cannot raise itself: the first would have.
bool isRepeatable(const ir::Node& node) {
  if (node.form() == Form::Primitive) return (node.op->effects & ~ir::kRaises) == 0;
  return node.form() == Form::Constant || node.form() == Form::IsA;
}

class Merger {
 public:
  void merge(ir::Block& block) {
    std::vector<Available::iterator> added;
    for (auto& node : std::exchange(block.nodes, {})) {
      replacements_.applyTo(*node);
      if (isRepeatable(*node)) {
        const Key key{node->op, node->operands, node->attribute.tag(), node->attribute.bits(), node->tested.tags()};
        const auto [entry, isNew] = available_.emplace(key, node->result());
        if (!isNew) {
          replacements_.values[node->result()] = entry->second;
          continue;
        }
        added.push_back(entry);
      }

      for (ir::Block& region : node->regions) node->isIsolated() ? Merger().merge(region) : merge(region);
      block.nodes.push_back(std::move(node));
    }
    for (const auto& entry : added) available_.erase(entry);
  }

 private:
  using Key = std::tuple<const ir::OpDef*, std::vector<ir::Value*>, rt::Tag, std::uint64_t, std::uint32_t>;
  using Available = std::map<Key, ir::Value*>;

  Available available_;
  ir::Mapping replacements_;
};

}  // namespace

void mergeCommon(ir::Function& function) { Merger().merge(function.body); }

}  // namespace taper::jit
