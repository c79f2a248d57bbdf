#include "frontend/slice.h"

#include <algorithm>
#include <map>
#include <set>

#include "frontend/bindings.h"

namespace taper::frontend {
namespace {

using Names = std::set<std::string>;

// The `a` of `a.b[c].d()`.
const lang::Name* rootOf(const lang::Expr& expression) {
  if (const auto* access = expression.as<lang::Attribute>()) return rootOf(*access->object);
  if (const auto* subscript = expression.as<lang::Subscript>()) return rootOf(*subscript->object);
  if (const auto* call = expression.as<lang::Call>()) return rootOf(*call->callee);
  return expression.as<lang::Name>();
}

Names declaredGlobal(const lang::Node& node) {
  Names names;
  forEachStatement(node, [&](const lang::Node& inner) {
    const auto* declaration = inner.as<lang::Declare>();
    if (!declaration || !declaration->isGlobal) return;
    for (const lang::Name* name : declaration->names) names.insert(name->id);
  });
  return names;
}

Names freeNames(const lang::Node& node) {
  Names names;
  if (const auto* name = node.as<lang::Name>()) names.insert(name->id);
  lang::forEachChild(node, [&](const lang::Node& child) { names.merge(freeNames(child)); });
  const auto* function = node.as<lang::FunctionDef>();
  if (!function) return names;
  for (const lang::Stmt* statement : function->body)
    forEachBinding(*statement, [&](const Binding& binding) { names.erase(binding.name); });
  for (const lang::Parameter* parameter : function->parameters) names.erase(parameter->name);
  for (const lang::Parameter* parameter : function->parameters) names.merge(freeNames(*parameter));
  names.merge(declaredGlobal(node));
  return names;
}

class Slicer {
 public:
  explicit Slicer(const lang::Body& body) {
    for (const lang::Stmt* statement : body) {
      if (const auto* function = statement->as<lang::FunctionDef>()) functions_[function->name->id] = function;
      forEachBinding(*statement, [&](const Binding& binding) {
        if (binding.statement->as<lang::Import>()) imported_.insert(binding.name);
      });
    }
  }

  // Whether it imports, or changes a setting as `torch.set_default_dtype` does.
  static bool isAlwaysKept(const lang::Stmt& statement) {
    const auto* evaluation = statement.as<lang::Evaluate>();
    const auto* call = evaluation ? evaluation->value->as<lang::Call>() : nullptr;
    return statement.as<lang::Import>() || (call && call->callee->span.text().starts_with("torch.set_"));
  }

  Names changedBy(const lang::Stmt& statement) const {
    Names names;
    if (const auto* branch = statement.as<lang::If>(); branch && branch->test->span.text().starts_with("__name__"))
      return names;
    forEachBinding(statement, [&](const Binding& binding) { names.insert(binding.name); });
    addChanges(statement, names);
    return names;
  }

 private:
  void addChanges(const lang::Node& node, Names& names) const {
    const auto change = [&](const lang::Expr* target) {
      const lang::Name* root = rootOf(*target);
      if (root && !imported_.contains(root->id)) names.insert(root->id);
    };
    // A decorator may enter what it decorates in a registry.
    if (const auto* function = node.as<lang::FunctionDef>())
      return void(std::ranges::for_each(function->decorators, change));
    if (const auto* type = node.as<lang::ClassDef>()) return void(std::ranges::for_each(type->decorators, change));
    if (const auto* assignment = node.as<lang::Assign>()) std::ranges::for_each(assignment->targets, change);
    if (const auto* assignment = node.as<lang::AugmentedAssign>()) change(assignment->target);
    const auto* evaluation = node.as<lang::Evaluate>();
    if (const auto* call = evaluation ? evaluation->value->as<lang::Call>() : nullptr) {
      const auto function = functions_.find(std::string(call->callee->span.text()));
      if (call->callee->as<lang::Attribute>()) change(call->callee);
      if (function != functions_.end()) names.merge(declaredGlobal(*function->second));
    }
    lang::forEachChild(node, [&](const lang::Node& child) { addChanges(child, names); });
  }

  std::map<std::string, const lang::FunctionDef*> functions_;
  Names imported_;
};

}  // namespace

void keepWhatTheLastNeeds(lang::Body& body) {
  const Slicer slicer(body);
  std::multimap<std::string, const lang::Stmt*> changers;
  std::vector<const lang::Stmt*> pending;
  for (const lang::Stmt* statement : body) {
    for (const std::string& name : slicer.changedBy(*statement)) changers.emplace(name, statement);
    if (statement == body.back() || Slicer::isAlwaysKept(*statement)) pending.push_back(statement);
  }
  std::set<const lang::Stmt*> kept;
  while (!pending.empty()) {
    const lang::Stmt* statement = pending.back();
    pending.pop_back();
    if (!kept.insert(statement).second) continue;
    for (const std::string& name : freeNames(*statement)) {
      while (const auto changer = changers.extract(name)) pending.push_back(changer.mapped());
    }
  }
  std::erase_if(body, [&](const lang::Stmt* statement) { return !kept.contains(statement); });
}

}  // namespace taper::frontend
