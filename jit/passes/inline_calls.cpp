#include "jit/passes/passes.h"

namespace taper::jit {
namespace {

constexpr int kLargestInlined = 24;

bool isWorthInlining(const ir::Function& callee) {
  if (!callee.isLibrary || callee.isGenerator || !callee.hasBody()) return false;
  int size = 0;
  bool returnsOneValue = true;
  ir::walk(callee.body, [&](const ir::Node& node) {
    size += node.form() == ir::Form::Constant || node.form() == ir::Form::Refine ? 0 : 1;
    returnsOneValue = returnsOneValue && (node.form() != ir::Form::Return || node.operands.size() == 1);
  });
  return size <= kLargestInlined && returnsOneValue;
}

// The call becomes a block that the callee's returns exit from, and so keeps its result.
void expand(ir::Node& call) {
  const ir::Function& callee = *std::exchange(call.callee, nullptr);
  ir::Mapping mapping;
  for (std::size_t index = 0; index < call.operands.size(); ++index)
    mapping.values[callee.body.parameters[index].get()] = call.operands[index];
  call.op = &ir::op(ir::Form::Block);
  call.operands.clear();
  call.result()->type = callee.result;
  ir::Block& body = call.regions.emplace_back();
  for (const auto& node : callee.body.nodes) body.nodes.push_back(ir::clone(*node, mapping));
  ir::walk(body, [&](ir::Node& node) {
    node.span = call.span;
    if (node.form() != ir::Form::Return) return;
    node.op = &ir::op(ir::Form::Exit);
    node.target = &call;
  });
}

}  // namespace

void inlineCalls(ir::Function& function) {
  std::vector<ir::Node*> calls;
  ir::walk(function.body, [&](ir::Node& node) {
    if (node.callee && node.callee != &function && node.callee->result.isSubtypeOf(node.result()->type) &&
        isWorthInlining(*node.callee)) {
      calls.push_back(&node);
    }
  });
  for (ir::Node* call : calls) expand(*call);
}

}  // namespace taper::jit
