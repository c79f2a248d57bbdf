#include "frontend/attributes.h"

#include "frontend/bindings.h"
#include "frontend/modules.h"

namespace taper::frontend {
namespace {

// The name that a call gives to a new attribute, as `setattr` and a layer's `register_buffer` do. Null for other calls.
const lang::Expr* registeredName(const lang::Call& call) {
  const auto* method = call.callee->as<lang::Attribute>();
  const std::string_view callee = method ? method->name : call.callee->span.text();
  if (call.arguments.size() < 2) return nullptr;
  if (callee == "setattr" || callee == "__setattr__") return call.arguments.end()[-2]->value;
  const bool registers = callee == "register_buffer" || callee == "register_parameter" || callee == "register_module" ||
                         callee == "add_module";
  return registers ? call.arguments.front()->value : nullptr;
}

std::string_view receiverOf(const lang::Call& call) {
  const auto* method = call.callee->as<lang::Attribute>();
  const std::string_view receiver = (method ? method->object : call.arguments.front()->value)->span.text();
  return receiver.starts_with("super(") || receiver == "object" ? "self" : receiver;
}

// Whether some code gives the attribute to an object other than `self`, or may do so.
bool mayRegisterElsewhere(const lang::Node& node, std::string_view name) {
  if (const auto* call = node.as<lang::Call>()) {
    if (const lang::Expr* given = registeredName(*call);
        given && (stringIn(*given) ? *stringIn(*given) == name : receiverOf(*call) != "self"))
      return true;
  }
  if (const auto* access = node.as<lang::Attribute>();
      access && (access->name == "__dict__" || access->name == "_modules" || access->name == "_parameters" ||
                 access->name == "_buffers"))
    return true;
  const auto isTarget = [&](const lang::Expr* target) {
    const auto* access = target->as<lang::Attribute>();
    return access && access->name == name && access->object->span.text() != "self";
  };
  const auto* assignment = node.as<lang::Assign>();
  bool found = assignment && std::ranges::any_of(assignment->targets, [&](const lang::Expr* target) {
                 return target->as<lang::Display>() ? std::ranges::any_of(target->cast<lang::Display>().items, isTarget)
                                                    : isTarget(target);
               });
  lang::forEachChild(node, [&](const lang::Node& child) { found = found || mayRegisterElsewhere(child, name); });
  return found;
}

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

  void visitCall(const lang::Call& call) {
    const std::string_view callee = call.callee->span.text();
    if (!call.arguments.empty() && call.arguments.front()->value->span.text() == self_ &&
        (callee.ends_with("update_wrapper") || callee.find("wraps(") != std::string_view::npos)) {
      for (const char* name : {"__name__", "__wrapped__"}) addAttribute(type_, name);
    }
    const lang::Expr* name = registeredName(call);
    if (!name) return;
    if (const std::string* text = stringIn(*name)) return addAttribute(type_, *text);
    type_.registersComputedNames = type_.registersComputedNames || receiverOf(call) == "self";
  }

  Class& type_;
  std::string self_;
  std::string class_;
};

}  // namespace

bool Modules::mayRegister(const Class& layer, std::string_view name) {
  if (layer.registersComputedNames || !member(layer, "__getattr__")->owner->is("torch.nn", "Module")) return true;
  return std::ranges::any_of(modules_, [&](const Module& module) {
    const auto registers = [&](const lang::Stmt* statement) { return mayRegisterElsewhere(*statement, name); };
    return !module.isLibrary() && (module.isInteractive || std::ranges::any_of(module.tree.body, registers));
  });
}

void addAttribute(Class& type, const std::string& name) {
  if (type.tag != rt::Tag::Instance || type.isBuiltin()) return;
  if (type.slotIndices.try_emplace(name, type.runtime->slots.size()).second) type.runtime->slots.push_back(name);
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
