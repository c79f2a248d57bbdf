// Which names a piece of syntax binds in its own scope.
#pragma once

#include <functional>

#include "lang/ast.h"

namespace taper::frontend {

struct Binding {
  std::string name;
  const lang::Node* node;       // A Name, or the Alias of an import.
  const lang::Node* statement;  // The construct that binds it.
};

using BindingVisitor = std::function<void(const Binding&)>;

// An `@overload` is only a signature, and the definition after it takes the name.
bool isOverload(const lang::FunctionDef& function);

// Does not enter the bodies of functions and classes, nor count a comprehension's targets.
void forEachBinding(const lang::Node& node, const BindingVisitor& visit);
void forEachTarget(const lang::Expr& target, const lang::Node& statement, const BindingVisitor& visit);

// Visits statements at any depth, and no expressions.
void forEachStatement(const lang::Node& node, const std::function<void(const lang::Node&)>& visit);

}  // namespace taper::frontend
