#include "ir/builder.h"

#include "ir/signature.h"

namespace taper::ir {

Node& Builder::add(const OpDef& op, std::vector<Value*> operands) const {
  Node& node = *block->nodes.emplace_back(new Node{.op = &op, .operands = std::move(operands), .span = span});
  if (op.form >= Form::Block && op.form <= Form::Replay)
    node.regions.resize(op.form == Form::If || op.form == Form::Try ? 2 : 1);
  return node;
}

Value* Builder::primitive(const OpDef& op, std::vector<Value*> operands) const {
  return add(op, std::move(operands)).addResult(signatureOf(op).result.bound(false));
}

Value* Builder::constant(rt::Value value) const {
  Node& node = add(Form::Constant);
  node.attribute = std::move(value);
  return node.addResult(node.attribute.tag());
}

Node& Builder::jump(Form form, Node& target, std::vector<Value*> operands) const {
  Node& node = add(form, std::move(operands));
  node.target = &target;
  return node;
}

}  // namespace taper::ir
