#include "ir/tensor_rule.h"
#include "jit/analysis/uses.h"
#include "jit/passes/passes.h"
#include "jit/passes/rewriter.h"

namespace taper::jit {
namespace {

bool isOn(const ir::Value& value, rt::Device device) {
  return value.type.pattern() && value.type.pattern()->device == device;
}

// A tensor that was made from numbers is made again on the GPU, and any other is copied.
ir::Value* placed(Rewriter& rewriter, ir::Value* scalar) {
  const ir::Node* maker = scalar->node;
  const rt::Layout& layout = *scalar->type.layout();
  const bool isMade = isOp(maker, "tensor.convert") && !isOn(*maker->operands.front(), rt::Device::Cuda);
  ir::Value* source = isMade ? maker->operands.front() : scalar;
  if (isMade && source->type.layout() && source->type.layout()->rank() == 0) source = placed(rewriter, source);
  return rewriter.add(
      "tensor.convert",
      {source, rt::Value::ofDType(layout.dtype), rt::Dims(), nullptr, static_cast<std::int64_t>(rt::Device::Cuda)},
      ir::Type(layout.on(rt::Device::Cuda)));
}

}  // namespace

void placeScalars(ir::Function& function) {
  Rewriter rewriter(function);
  rewriter.run([&](ir::Node& node) {
    if (!node.op->tensorRule || !node.op->computesTensors || !isOn(*node.result(), rt::Device::Cuda)) return false;
    for (ir::Value*& operand : node.operands) {
      const bool isNumber = isOn(*operand, rt::Device::Cpu) && operand->type.pattern()->rank() == 0;
      if (isNumber && (!isOp(&node, "tensor.convert") || isOp(operand->node, "tensor.convert")))
        operand = placed(rewriter, operand);
    }
    return false;
  });
}

}  // namespace taper::jit
