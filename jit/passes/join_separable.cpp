#include <algorithm>

#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"
#include "jit/passes/rewriter.h"
#include "runtime/cpu/convolution.h"

namespace taper::jit {
namespace {

using Int = std::int64_t;
using Method = rt::Convolution::Method;
using rt::Dims;

// In floats. A smaller image stays in the cache anyway, and larger weights would be read again for each row.
constexpr Int kSmallestImage = Int{96} * 1024;
constexpr Int kLargestWeights = Int{24} * 1024;

// The operands of tensor.convolve_packed.
enum Slot : std::uint8_t {
  kInput,
  kPacked,
  kSizes,
  kStride,
  kPadding,
  kDilation,
  kGroups,
  kMethod,
  kBias,
  kAddend,
  kLow,
  kHigh
};

struct Chain {
  const ir::Node* before;
  const ir::Node* own;
  const ir::Node* after;
};

bool convolvesImages(const ir::Node* node, Method method) {
  return isOp(node, "tensor.convolve_packed") && node->result()->type.pattern()->rank() == 4 &&
         std::all_of(node->operands.begin() + kSizes, node->operands.begin() + kBias,
                     std::mem_fn(&ir::Value::constant)) &&
         node->operands[kMethod]->constant()->asInt() == static_cast<Int>(method) &&
         dimsOf(*node->operands[kDilation]) == Dims{1, 1};
}

bool isSmallPointwise(const ir::Node* node) {
  if (!convolvesImages(node, Method::Products)) return false;
  const Dims sizes = dimsOf(*node->operands[kSizes]);
  return sizes[2] * sizes[3] == 1 && sizes[0] * sizes[1] <= kLargestWeights &&
         node->operands[kGroups]->constant()->asInt() == 1 && dimsOf(*node->operands[kStride]) == Dims{1, 1} &&
         dimsOf(*node->operands[kPadding]) == Dims{0, 0};
}

// The one node that reads a convolution's result, if it reads it as its input, and if nothing is added to that.
const ir::Node* soleReader(const Uses& uses, const ir::Node& node) {
  const auto users = uses.of(*node.result());
  return users.size() == 1 && users.front()->operands.front() == node.result() && node.operands[kAddend]->constant()
             ? users.front()
             : nullptr;
}

bool isLarge(const ir::Value& image) { return image.type.varies() || image.type.layout()->count() >= kSmallestImage; }

void emit(Rewriter& rewriter, const Chain& chain, const ir::Value& result) {
  const std::vector<ir::Value*>& own = chain.own->operands;
  std::vector<Rewriter::Operand> operands{(chain.before ? chain.before : chain.own)->operands[kInput], own[kSizes],
                                          own[kStride], own[kPadding]};
  for (const ir::Node* stage : {chain.before, chain.own, chain.after}) {
    if (stage) {
      operands.insert(operands.end(), {stage->operands[kPacked], dimsOf(*stage->operands[kSizes])[0]});
      operands.insert(operands.end(), stage->operands.begin() + kBias, stage->operands.end());
    } else {
      operands.insert(operands.end(), {nullptr, Int{0}, nullptr, nullptr, 0.0, 0.0});
    }
  }
  rewriter.setSpan(chain.own->span);
  rewriter.replace(result, rewriter.add("tensor.convolve_separable", operands, result.type));
}

}  // namespace

void joinSeparable(ir::Function& function) {
  const Uses uses(function.body);
  std::unordered_map<const ir::Node*, Chain> byLast;
  std::unordered_set<const ir::Node*> taken;
  for (const auto& node : function.body.nodes) {
    if (!convolvesImages(node.get(), Method::Depthwise) || !isLarge(*node->operands[kInput])) continue;
    const ir::Node* before = node->operands[kInput]->node;
    const ir::Node* after = soleReader(uses, *node);
    if (!isSmallPointwise(before) || soleReader(uses, *before) != node.get() || taken.contains(before))
      before = nullptr;
    if (!isSmallPointwise(after)) after = nullptr;
    if (!before && !after) continue;
    taken.insert({before, node.get(), after});
    byLast.emplace(after ? after : node.get(), Chain{before, node.get(), after});
  }
  Rewriter rewriter(function);
  rewriter.run([&](const ir::Node& node) {
    if (const auto chain = byLast.find(&node); chain != byLast.end()) emit(rewriter, chain->second, *node.result());
    return taken.contains(&node);
  });
}

}  // namespace taper::jit
