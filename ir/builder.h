// Appends nodes to a block.
#pragma once

#include "ir/graph.h"

namespace taper::ir {

struct Builder {
  // The node has its regions, empty, and no results yet.
  Node& add(const OpDef& op, std::vector<Value*> operands = {}) const;
  Node& add(Form form, std::vector<Value*> operands = {}) const { return add(op(form), std::move(operands)); }

  // The result has the type in the operator's signature.
  Value* primitive(const OpDef& op, std::vector<Value*> operands) const;
  Value* primitive(std::string_view name, std::vector<Value*> operands) const {
    return primitive(op(name), std::move(operands));
  }

  Value* constant(rt::Value value) const;
  Node& jump(Form form, Node& target, std::vector<Value*> operands = {}) const;

  Block* block = nullptr;
  lang::Span span;
};

}  // namespace taper::ir
