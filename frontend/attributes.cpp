#include "frontend/attributes.h"

#include "frontend/bindings.h"
#include "frontend/modules.h"

namespace taper::frontend {
namespace {

class Finder {
 public:
  Finder(Class& type, const lang::FunctionDef& method) : type_(type) {
    const auto role =
        type.methodNames.contains(&method) ? type.members[type.methodNames[&method]].role : Symbol::Role::Method;
    if (method.parameters.empty()) return;
    if (role == Symbol::Role::ClassMethod || method.name->id == "__new__") {
      class_ = method.parameters.front()->name;
    } else if (role != Symbol::Role::StaticMethod) {
      self_ = method.parameters.front()->name;
    }
  }

  void visit(const lang::Node& statement) {
    if (const auto* assignment = statement.as<lang::Assign>()) {
      for (const lang::Expr* target : assignment->targets) visitTarget(target, assignment->annotation);
    } else if (const auto* update = statement.as<lang::AugmentedAssign>()) {
      visitTarget(update->target);
    } else if (const auto* loop = statement.as<lang::For>()) {
      visitTarget(loop->target);
    } else if (const auto* with = statement.as<lang::With>()) {
      for (const lang::WithItem* item : with->items) visitTarget(item->target);
    } else if (const auto* evaluated = statement.as<lang::Evaluate>();
               evaluated && evaluated->value->as<lang::Call>()) {
      visitCall(evaluated->value->cast<lang::Call>());
    }
  }

 private:
  // In the user's code another name may hold an instance too, as in `other.parent = self`.
  void visitTarget(const lang::Expr* target, const lang::Expr* annotation = nullptr) {
    if (!target) return;
    if (const auto* display = target->as<lang::Display>()) {
      for (const lang::Expr* item : display->items) visitTarget(item);
    }
    if (const auto* starred = target->as<lang::Starred>()) visitTarget(starred->value);
    const auto* access = target->as<lang::Attribute>();
    const auto* object = access ? access->object->as<lang::Name>() : nullptr;
    if (!object || object->id == class_ || object->id == type_.name) return;
    const bool isSelf = object->id == self_;
    if (isSelf || (!type_.module->isLibrary() && !type_.members.contains(access->name)))
      addAttribute(type_, access->name);
    if (isSelf && annotation) type_.annotations.emplace(access->name, annotation);
  }

  // `setattr(self, "name", value)`, and `__setattr__` of `object` or `super()`.
  void visitCall(const lang::Call& call) {
    const std::string_view callee = call.callee->span.text();
    if (call.arguments.size() < 2 || (callee != "setattr" && !callee.ends_with(".__setattr__"))) return;
    const auto* name = call.arguments.end()[-2]->value->as<lang::Literal>();
    if (name && name->type == lang::LiteralKind::Str) addAttribute(type_, name->text);
  }

  Class& type_;
  std::string self_;
  std::string class_;
};

}  // namespace

void addAttribute(Class& type, const std::string& name) {
  if (type.tag == rt::Tag::Instance && !type.isBuiltin() && !type.slotOf(name)) type.runtime->slots.push_back(name);
}

void addAssignedAttributes(Class& type) {
  if (type.tag != rt::Tag::Instance) return;
  for (const lang::Stmt* statement : type.node->body) {
    forEachBinding(*statement, [&](const Binding& binding) {
      if (const auto* method = binding.statement->as<lang::FunctionDef>()) {
        Finder finder(type, *method);
        forEachStatement(*method, [&](const lang::Node& inner) { finder.visit(inner); });
      } else if (const auto* assignment = binding.statement->as<lang::Assign>();
                 assignment && binding.name == "__slots__") {
        for (const std::string& name : stringsIn(assignment->value).value_or(std::vector<std::string>()))
          addAttribute(type, name);
      }
    });
  }
}

}  // namespace taper::frontend
