#include <algorithm>
#include <map>

#include "jit/analysis/steadiness.h"
#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"
#include "jit/passes/rewriter.h"

namespace taper::jit {
namespace {

using Int = std::int64_t;
using Family = std::vector<ir::Node*>;

// A product of more rows than this already runs at full speed. A merged result has at most this many elements.
constexpr Int kMostStackedRows = 32;
constexpr Int kLargestMerged = 4 << 20;

// The operands of tensor.multiply_packed.
enum Slot : std::uint8_t { kLeft, kPacked, kColumns, kBias, kAddend, kLow, kHigh };

const rt::Layout& layoutOf(const ir::Value* value) { return *value->type.layout(); }

// The tensor that a fixed view is of and its shift, or else the tensor itself.
std::pair<ir::Value*, Int> placeOf(ir::Value* tensor) {
  const rt::Value* shift = isOp(tensor->node, "tensor.restride") ? tensor->node->operands.back()->constant() : nullptr;
  return shift ? std::pair(tensor->node->operands.front(), shift->asInt()) : std::pair(tensor, Int{0});
}

// Products that agree on `keyOf` and on their clamping, in order. `keyOf` gives nothing for one that cannot be merged.
template <typename KeyOf>
std::vector<Family> familiesBy(const ir::Block& body, const KeyOf& keyOf) {
  std::map<std::vector<const void*>, std::size_t> indices;
  std::vector<Family> families;
  for (const auto& node : body.nodes) {
    const std::vector<ir::Value*>& operands = node->operands;
    if (!isOp(node.get(), "tensor.multiply_packed") || !node->result()->type.layout() ||
        !operands[kLeft]->type.layout() || !operands[kAddend]->constant())
      continue;
    std::vector<const void*> key = keyOf(*node);
    if (key.empty()) continue;
    key.insert(key.end(), {operands[kLow], operands[kHigh]});
    const auto [entry, isNew] = indices.emplace(key, families.size());
    (isNew ? families.emplace_back() : families[entry->second]).push_back(node.get());
  }
  return families;
}

// `merge` emits a family's one product in the place of its first member, and replaces them all.
void rewrite(ir::Function& function, const std::vector<Family>& families, void (*merge)(Rewriter&, const Family&)) {
  std::unordered_map<const ir::Node*, const Family*> members;
  for (const Family& family : families) {
    Int count = 0;
    for (const ir::Node* member : family) count += layoutOf(member->result()).count();
    if (family.size() < 2 || count > kLargestMerged) continue;
    for (const ir::Node* member : family) members[member] = &family;
  }
  Rewriter rewriter(function);
  rewriter.run([&](const ir::Node& node) {
    const auto found = members.find(&node);
    if (found != members.end() && found->second->front() == &node) merge(rewriter, *found->second);
    return found != members.end();
  });
}

Int stepOf(const Family& family) {
  return placeOf(family[1]->operands[kLeft]).second - placeOf(family[0]->operands[kLeft]).second;
}

bool isEvenlySpaced(const Family& family) {
  if (family.size() < 2 || stepOf(family) <= 0) return false;
  ir::Value* first = family.front()->operands[kLeft];
  for (Int index = 0; index < std::ssize(family); ++index) {
    ir::Value* left = family[index]->operands[kLeft];
    if (!(left->type == first->type) || placeOf(left).second != placeOf(first).second + index * stepOf(family))
      return false;
  }
  return true;
}

// One weight times evenly spaced views of one tensor, as in a recurrence, is one taller product.
void stackRows(Rewriter& rewriter, const Family& family) {
  const std::vector<ir::Value*>& operands = family.front()->operands;
  rt::Layout rows = layoutOf(operands[kLeft]);
  rows.sizes.insert(0, std::ssize(family));
  rows.strides.insert(0, stepOf(family));
  std::vector<Rewriter::Operand> merged(operands.begin(), operands.end());
  merged[kLeft] = rewriter.view(operands[kLeft], rows);
  ir::Value* all = rewriter.add("tensor.multiply_packed", merged);
  for (Int index = 0; index < std::ssize(family); ++index) {
    const ir::Value* own = family[index]->result();
    rewriter.replace(*own, rewriter.view(all, layoutOf(own), index * layoutOf(own).count()));
  }
}

// One input times several weights, as for queries, keys and values, is one wider product.
void joinColumns(Rewriter& rewriter, const Family& family) {
  std::vector<Rewriter::Operand> weights{Int{1}};
  std::vector<Rewriter::Operand> biases{Int{0}};
  Int columns = 0;
  for (const ir::Node* member : family) {
    const Int own = member->operands[kColumns]->constant()->asInt();
    ir::Value* bias = member->operands[kBias];
    weights.emplace_back(member->operands[kPacked]->node->operands.front());
    biases.emplace_back(bias->constant() ? rewriter.add("tensor.convert", {0.0, rt::Value::ofDType(rt::DType::Float32),
                                                                           rt::Dims{own}, nullptr})
                                         : bias);
    columns += own;
  }
  const std::vector<ir::Value*>& operands = family.front()->operands;
  const bool hasBias =
      std::ranges::any_of(family, [](const ir::Node* member) { return !member->operands[kBias]->constant(); });
  ir::Value* all =
      rewriter.add("tensor.multiply_packed",
                   {operands[kLeft], rewriter.add("tensor.pack", {rewriter.add("tensor.cat", weights)}), columns,
                    hasBias ? rewriter.add("tensor.cat", biases) : nullptr, nullptr, operands[kLow], operands[kHigh]});
  Int column = 0;
  for (const ir::Node* member : family) {
    rt::Layout part = layoutOf(member->result());
    part.strides = layoutOf(all).strides;
    rewriter.replace(*member->result(),
                     rewriter.view(all, part, std::exchange(column, column + part.sizes[part.rank() - 1])));
  }
}

}  // namespace

void mergeSiblings(ir::Function& function) {
  // Every member's weights are then there before the first member.
  hoistInvariants(function);
  std::vector<Family> steps = familiesBy(function.body, [](const ir::Node& node) -> std::vector<const void*> {
    const rt::Layout& left = layoutOf(node.operands[kLeft]);
    if (left.count() / left.sizes[left.rank() - 1] > kMostStackedRows) return {};
    return {placeOf(node.operands[kLeft]).first, node.operands[kPacked], node.operands[kBias]};
  });
  std::erase_if(steps, std::not_fn(isEvenlySpaced));
  rewrite(function, steps, stackRows);

  const Steadiness steadiness(function.body);
  const auto byInput = [&](const ir::Node& node) -> std::vector<const void*> {
    const ir::Node* pack = node.operands[kPacked]->node;
    const ir::Value& bias = *node.operands[kBias];
    const bool hasWeights = isOp(pack, "tensor.pack") && steadiness.isWeight(*pack->operands.front()) &&
                            steadiness.isWeight(bias) && (bias.constant() || layoutOf(&bias).rank() == 1) &&
                            node.operands[kColumns]->constant();
    if (!hasWeights) return {};
    return {node.operands[kLeft]};
  };
  rewrite(function, familiesBy(function.body, byInput), joinColumns);
}

}  // namespace taper::jit
