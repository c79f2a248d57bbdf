#include "jit/passes/rewriter.h"

#include "ir/bind.h"
#include "jit/analysis/uses.h"
#include "runtime/sequences.h"

namespace taper::jit {
namespace {

constexpr std::int64_t kAnySize = 2;

}  // namespace

Rewriter::Operand::Operand(const rt::Dims& numbers) : constant(rt::Tuple::ofInts(numbers)) {}

void Rewriter::run(const std::function<bool(ir::Node&)>& visit) {
  for (auto& node : std::exchange(builder_.block->nodes, {})) {
    replacements_.applyTo(*node);
    builder_.span = node->span;
    if (!visit(*node)) builder_.block->nodes.push_back(std::move(node));
  }
}

std::vector<ir::Value*> Rewriter::valuesOf(const std::vector<Operand>& operands) const {
  std::vector<ir::Value*> values;
  values.reserve(operands.size());
  for (const Operand& operand : operands)
    values.push_back(operand.value ? current(operand.value) : builder_.constant(operand.constant));
  return values;
}

ir::Value* Rewriter::add(std::string_view op, const std::vector<Operand>& operands, const ir::Type& type) {
  return builder_.add(ir::op(op), valuesOf(operands)).addResult(type);
}

ir::Value* Rewriter::add(std::string_view op, const std::vector<Operand>& operands) {
  const std::vector<ir::Value*> values = valuesOf(operands);
  const std::optional<rt::Layout> layout = infer(ir::op(op), values);
  if (!layout) throw std::logic_error("a pass gave " + std::string(op) + " operands that it refuses");
  return builder_.add(ir::op(op), values).addResult(ir::Type(*layout));
}

std::optional<rt::Layout> Rewriter::infer(const ir::OpDef& op, std::span<ir::Value* const> operands) {
  std::vector<rt::Value> examples;
  for (const ir::Value* operand : operands) {
    const ir::Type& type = operand->type;
    if (!type.pattern() && !operand->constant() && type.mayBeObject()) return std::nullopt;
    examples.push_back(type.pattern()        ? rt::Tensor::abstract(ir::instantiate(*type.pattern(), kAnySize))
                       : operand->constant() ? *operand->constant()
                                             : rt::Value::ofScalar(type.onlyTag(), 1));
  }
  const rt::AbstractScope abstract;
  rt::Value result;
  if (op.run(examples, result)) return result.as<rt::Tensor>().layout;
  rt::takePending();
  return std::nullopt;
}

ir::Value* Rewriter::view(ir::Value* tensor, const rt::Layout& layout, std::int64_t shift) {
  tensor = current(tensor);
  const bool isFixedView = isOp(tensor->node, "tensor.restride") && tensor->node->operands.back()->constant();
  if (isFixedView)
    return view(tensor->node->operands.front(), layout, shift + tensor->node->operands.back()->constant()->asInt());
  return add("tensor.restride",
             {tensor, layout.sizes, layout.strides, static_cast<std::int64_t>(layout.tracking), shift},
             ir::Type(layout.on(tensor->type.pattern()->device)));
}

ir::Value* Rewriter::view(ir::Value* tensor, const rt::Dims& sizes, const rt::Dims& strides, std::int64_t shift) {
  const rt::Layout& own = *tensor->type.layout();
  return view(tensor, {own.dtype, sizes, strides, own.tracking, own.device}, shift);
}

void Rewriter::replace(const ir::Value& old, ir::Value* twin) {
  twin->origin = old.origin;
  ir::Value* result = twin;
  const rt::Layout wanted = ir::instantiate(*old.type.pattern(), kAnySize);
  const rt::Layout usual = rt::Layout::contiguous(wanted.dtype, wanted.sizes);
  // A pattern that varies does not say whether images of one pixel have their channels last. They seldom have.
  const bool isUnclear = old.type.varies() && isOp(twin->node, "tensor.convolve_packed") && wanted.liesLike(usual);
  if (!(twin->type == old.type) || isView(*twin) || isUnclear) {
    const bool isUsual = isUnclear || wanted.strides == usual.strides;
    const std::vector<Operand> operands{twin, rt::Value::ofDType(wanted.dtype), rt::Value::none(),
                                        isUsual ? Operand(rt::Value::none()) : wanted.strides};
    result = old.type.varies() || twin->type.varies() ? add("tensor.convert", operands, old.type)
                                                      : add("tensor.convert", operands);
    // The strides of sizes of 1 need not come out the same.
    if (!(result->type == old.type)) result = view(result, wanted);
  }
  replacements_.values[&old] = result;
}

rt::Dims dimsOf(const ir::Value& tuple) { return ir::dimsOf(*tuple.constant()); }

}  // namespace taper::jit
