// Builds a class from its definition: its base, its members, and the fixed attributes of its instances.
#include <algorithm>

#include "frontend/bindings.h"
#include "frontend/modules.h"

namespace taper::frontend {
namespace {

void refuse(Class& type, lang::Span span, std::string message) {
  if (!type.fault) type.fault = lang::Diagnostic{span, std::move(message), {}};
}

// Python keeps names with an underscore at each end for its own protocols.
bool isReserved(std::string_view name) { return name.starts_with('_') && name.ends_with('_'); }

void addSlot(Class& type, const std::string& name) {
  if (type.tag == rt::Tag::Instance && !type.slotOf(name)) type.runtime->slots.push_back(name);
}

// The library defines the methods of built-in values in classes of the same name.
std::optional<rt::Tag> builtinTag(const Class& type) {
  for (unsigned id = 0; type.module->isLibrary() && id < rt::kTagCount; ++id) {
    const rt::Class& builtin = rt::builtinClass(static_cast<rt::Tag>(id));
    if (builtin.name == type.name && type.module->name.starts_with(builtin.module)) return static_cast<rt::Tag>(id);
  }
  return std::nullopt;
}

void addAssignedAttributes(Class& type, const lang::Expr& target, const std::string& self,
                           const lang::Expr* annotation) {
  if (const auto* display = target.as<lang::Display>()) {
    for (const lang::Expr* item : display->items) addAssignedAttributes(type, *item, self, nullptr);
  }
  if (const auto* starred = target.as<lang::Starred>()) addAssignedAttributes(type, *starred->value, self, nullptr);
  const auto* access = target.as<lang::Attribute>();
  if (!access || access->object->span.text() != self) return;
  addSlot(type, access->name);
  if (annotation) type.annotations.emplace(access->name, annotation);
}

void addAttributesOf(Class& type, const lang::FunctionDef& method) {
  const std::string& self = method.parameters.front()->name;
  forEachStatement(method, [&](const lang::Node& statement) {
    if (const auto* assignment = statement.as<lang::Assign>()) {
      for (const lang::Expr* target : assignment->targets)
        addAssignedAttributes(type, *target, self, assignment->annotation);
    } else if (const auto* update = statement.as<lang::AugmentedAssign>()) {
      addAssignedAttributes(type, *update->target, self, nullptr);
    } else if (const auto* loop = statement.as<lang::For>()) {
      addAssignedAttributes(type, *loop->target, self, nullptr);
    }
  });
}

}  // namespace

Class& Modules::declareClass(Module& module, const lang::ClassDef& node) {
  Class& type = classes_.emplace_back(Class{.name = node.name->id, .module = &module, .node = &node});
  module.classes[&node] = &type;
  const std::optional<rt::Tag> tag = builtinTag(type);
  if (tag != rt::Tag::Unbound) declareBase(type);
  if (tag && tag != rt::Tag::Unbound) type.tag = *tag;
  const std::string package = module.isLibrary() ? module.name.substr(0, module.name.find("._")) : module.name;
  type.runtime = tag ? &rt::builtinClass(*tag) : &target_.addClass(package, type.name, *type.base->runtime);
  classesById_[type.runtime->id] = &type;
  if (type.isEnum) type.runtime->isEnum = true;
  if (type.isIntEnum) type.runtime->valueSlot = type.slotOf("_value_"), type.runtime->valueTag = rt::Tag::Int;

  if (!node.decorators.empty()) refuse(type, node.decorators.front()->span, "class decorators are not supported yet");
  for (const char* name : {"_members_", "_by_name_"}) {
    if (type.isEnum) type.members[name].variable = &addGlobal(module, type.name + "." + name);
  }
  for (const lang::Stmt* statement : node.body) {
    if (const auto* function = statement->as<lang::FunctionDef>()) {
      declareMethod(type, *function);
    } else if (const auto* assignment = statement->as<lang::Assign>()) {
      declareAssignment(type, *assignment);
    } else if (!statement->as<lang::Pass>() && !statement->as<lang::Evaluate>()) {
      refuse(type, statement->span, "a class body may hold only methods and assignments for now");
    }
  }
  for (unsigned method = 0; method < rt::kSpecialMethodCount && type.tag == rt::Tag::Instance; ++method) {
    if (type.members.contains(rt::methodName(static_cast<rt::SpecialMethod>(method))))
      type.runtime->specialMethods |= 1U << method;
  }
  return type;
}

void Modules::declareBase(Class& type) {
  const Class* root = &classOf(rt::Tag::Unbound);
  type.base = root;
  for (const lang::Argument* argument : type.node->bases) {
    const auto* generic = argument->value->as<lang::Subscript>();
    const Class* base = asClass(symbolOf(*type.module, generic ? *generic->object : *argument->value));
    if (!argument->keyword.empty()) {
      refuse(type, argument->span, "metaclasses and class keywords are not supported");
    } else if (!base) {
      refuse(type, argument->span, fmt::format("the base '{}' is not a class", argument->span.text()));
    } else if (base->module->name == "typing" && (base->name == "Generic" || base->name == "Protocol")) {
      continue;
    } else if (!type.module->isLibrary() && (base->tag != rt::Tag::Instance || base->module->name == "typing")) {
      refuse(type, argument->span, fmt::format("deriving from '{}' is not supported yet", base->name));
    } else if (type.base != root) {
      refuse(type, argument->span, "multiple inheritance is not supported");
    } else {
      type.base = base;
    }
  }
  type.annotations = type.base->annotations;
  type.isEnum = !type.module->isLibrary() && (type.base->isEnum || type.base->module->name == "enum");
  type.isIntEnum = type.isEnum && (type.base->isIntEnum || (!type.base->isEnum && type.base->name == "IntEnum"));
}

void Modules::declareMethod(Class& type, const lang::FunctionDef& function) {
  Definition& method = defineStatic(*type.module, function, &type);
  Symbol symbol{.constant = method.value, .role = Symbol::Role::Method};
  for (const lang::Expr* decorator : function.decorators) {
    const std::string_view text = decorator->span.text();
    if (text == "staticmethod" || text == "classmethod" || text == "property") {
      symbol.role = text == "staticmethod" ? Symbol::Role::Plain
                    : text == "property"   ? Symbol::Role::Property
                                           : Symbol::Role::ClassMethod;
    } else if (text == method.name + ".setter" && type.members.contains(method.name)) {
      symbol = type.members[method.name];
      symbol.setter = &method;
    } else {
      refuse(type, decorator->span, "this decorator is not supported on a method yet");
    }
  }
  constexpr auto kUnsupported =
      std::to_array<std::string_view>({"__new__", "__del__", "__getattr__", "__getattribute__", "__setattr__",
                                       "__delattr__", "__init_subclass__", "__get__", "__set__"});
  const bool isEnumHook =
      type.isEnum && (method.name == "__init__" || (isReserved(method.name) && !method.name.starts_with("__")));
  if (isEnumHook || (!type.module->isLibrary() && std::ranges::count(kUnsupported, method.name) != 0)) {
    refuse(type, function.name->span, fmt::format("defining '{}' in this class is not supported", method.name));
  }
  const bool takesInstance = symbol.role == Symbol::Role::Method || symbol.role == Symbol::Role::Property;
  if (takesInstance && !function.parameters.empty() && type.tag == rt::Tag::Instance) addAttributesOf(type, function);
  type.members[method.name] = std::move(symbol);
}

void Modules::declareAssignment(Class& type, const lang::Assign& assignment) {
  Module& module = *type.module;
  for (const lang::Expr* target : assignment.targets) {
    if (!target->as<lang::Name>()) return refuse(type, target->span, "a class body may assign only to names for now");
    const std::string& name = target->cast<lang::Name>().id;
    if (assignment.annotation && !type.isEnum) type.annotations[name] = assignment.annotation;
    if (type.runtime != &rt::objectClass() && !type.isEnum && (assignment.annotation || !module.isLibrary()))
      addSlot(type, name);
    if (!assignment.value) continue;

    const auto* other = assignment.value->as<lang::Name>();
    if (const auto same = other ? type.members.find(other->id) : type.members.end();
        same != type.members.end() && !same->second.variable) {
      type.members[name] = Symbol(same->second);
    } else if (module.isLibrary() && name == "_method_modules_") {
      for (const lang::Expr* item : assignment.value->cast<lang::Display>().items) {
        type.methodModules.push_back(asDefinition(symbolOf(module, *item))->module);
      }
    } else if (module.isLibrary()) {
      type.members[name].settle = [this, &module, &assignment](Symbol& self) {
        self.constant = constantOf(module, *assignment.value).value_or(rt::Value());
        if (asDefinition(&self)) self.role = Symbol::Role::Method;
      };
    } else if (!type.members[name].variable) {
      type.members[name] = {.variable = &addGlobal(module, type.name + "." + name)};
      if (type.isEnum && !isReserved(name) && !name.starts_with("_" + type.name + "__")) {
        type.enumMembers.push_back(name);
      } else {
        type.members[name].variable->annotation = assignment.annotation;
      }
      if (assignment.value->as<lang::Lambda>())
        refuse(type, assignment.span, "a function stored in a class variable is not supported yet");
    }
  }
}

}  // namespace taper::frontend
