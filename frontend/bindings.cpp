#include "frontend/bindings.h"

#include <algorithm>

namespace taper::frontend {

using lang::Kind;

bool isOverload(const lang::FunctionDef& function) {
  return std::ranges::any_of(function.decorators, [](const lang::Expr* decorator) {
    const std::string_view name = decorator->span.text().substr(decorator->span.text().rfind('.') + 1);
    return name == "overload" || name == "_overload" || name == "_overload_method";
  });
}

void forEachTarget(const lang::Expr& target, const lang::Node& statement, const BindingVisitor& visit) {
  if (const auto* name = target.as<lang::Name>()) visit({name->id, name, &statement});
  if (const auto* starred = target.as<lang::Starred>()) forEachTarget(*starred->value, statement, visit);
  if (const auto* display = target.as<lang::Display>()) {
    for (const lang::Expr* item : display->items) forEachTarget(*item, statement, visit);
  }
}

void forEachBinding(const lang::Node& node, const BindingVisitor& visit) {
  const auto bind = [&](const lang::Expr* target) {
    if (target) forEachTarget(*target, node, visit);
  };
  switch (node.kind) {
    case Kind::FunctionDef:
      return bind(isOverload(node.cast<lang::FunctionDef>()) ? nullptr : node.cast<lang::FunctionDef>().name);
    case Kind::ClassDef: return bind(node.cast<lang::ClassDef>().name);
    case Kind::TypeAlias: return bind(node.cast<lang::TypeAlias>().name);
    case Kind::Lambda: return;
    case Kind::Assign: std::ranges::for_each(node.cast<lang::Assign>().targets, bind); break;
    case Kind::Delete: std::ranges::for_each(node.cast<lang::Delete>().targets, bind); break;
    case Kind::AugmentedAssign: bind(node.cast<lang::AugmentedAssign>().target); break;
    case Kind::Walrus: bind(node.cast<lang::Walrus>().target); break;
    case Kind::For: bind(node.cast<lang::For>().target); break;
    case Kind::WithItem: bind(node.cast<lang::WithItem>().target); break;
    case Kind::Handler: bind(node.cast<lang::Handler>().name); break;
    case Kind::Pattern: bind(node.cast<lang::Pattern>().name); break;
    case Kind::Import:
      for (const lang::Alias* alias : node.cast<lang::Import>().names) {
        if (alias->name != "*")
          visit({alias->renamed.empty() ? alias->name.substr(0, alias->name.find('.')) : alias->renamed, alias, &node});
      }
      return;
    default: break;
  }
  lang::forEachChild(node, [&](const lang::Node& child) { forEachBinding(child, visit); });
}

void forEachStatement(const lang::Node& node, const std::function<void(const lang::Node&)>& visit) {
  if (node.kind < Kind::FunctionDef ||
      (node.kind > Kind::Continue && node.kind != Kind::Handler && node.kind != Kind::Case))
    return;
  visit(node);
  lang::forEachChild(node, [&](const lang::Node& child) { forEachStatement(child, visit); });
}

}  // namespace taper::frontend
