// Rebuilds a flat graph one node at a time, for the passes that replace tensor operators by others.
#pragma once

#include "ir/builder.h"

namespace taper::jit {

class Rewriter {
 public:
  // A value of the graph, old or new, or a constant. A null value is None.
  struct Operand {
    Operand(ir::Value* given) : value(given) {}
    Operand(const rt::Value& given) : constant(given) {}
    Operand(const rt::Dims& numbers);
    Operand(std::int64_t number) : constant(rt::Value::ofInt(number)) {}
    Operand(double number) : constant(rt::Value::ofFloat(number)) {}

    ir::Value* value = nullptr;
    rt::Value constant = rt::Value::none();
  };

  explicit Rewriter(ir::Function& function) : builder_{&function.body} {}

  // What `visit` adds comes before the node, which is dropped if it returns true. Old nodes stay readable throughout.
  void run(const std::function<bool(ir::Node&)>& visit);

  void setSpan(lang::Span span) { builder_.span = span; }
  const ir::Builder& builder() const { return builder_; }
  ir::Value* current(ir::Value* value) const { return replacements_(value); }

  // Without a type, the operands' layouts must be fixed, and the operator must accept them.
  ir::Value* add(std::string_view op, const std::vector<Operand>& operands);
  ir::Value* add(std::string_view op, const std::vector<Operand>& operands, const ir::Type& type);

  // The layout that an operator gives for one instance of its operands' patterns, if it accepts that.
  static std::optional<rt::Layout> infer(const ir::OpDef& op, std::span<ir::Value* const> operands);

  // The shift is from the first element of `tensor`, which may be a fixed view itself.
  ir::Value* view(ir::Value* tensor, const rt::Layout& layout, std::int64_t shift = 0);
  ir::Value* view(ir::Value* tensor, const rt::Dims& sizes, const rt::Dims& strides, std::int64_t shift = 0);

  // Later nodes read the twin, which has the same elements. If it is laid out otherwise, or is a view, they read a copy
  // that is as they expect, which `propagateLayouts` may then spare them.
  void replace(const ir::Value& old, ir::Value* twin);

 private:
  std::vector<ir::Value*> valuesOf(const std::vector<Operand>& operands) const;

  ir::Builder builder_;
  ir::Mapping replacements_;
};

// The items of a constant tuple of ints.
rt::Dims dimsOf(const ir::Value& tuple);

}  // namespace taper::jit
