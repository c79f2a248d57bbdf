#include "archive/torchscript/elements.h"

#include "archive/torchscript/sizes.h"

namespace taper::archive::torchscript {
namespace {

// These give a list of the kind that their first argument is or holds.
constexpr auto kKeeping = std::to_array<std::string_view>(
    {"aten::add", "aten::add_", "aten::copy", "aten::list", "aten::mul", "aten::select", "aten::slice"});

std::string_view ofType(const lang::Expr* type) {
  const auto* generic = type ? type->as<lang::Subscript>() : nullptr;
  if (!generic) return "";
  const std::string_view last = partsOf(*generic->index).empty() ? "" : partsOf(*generic->index).back()->span.text();
  if (generic->object->span.text() == "List" && (last == "int" || last == "bool")) return last;
  const bool isUniform = generic->object->span.text() != "Tuple" && generic->object->span.text() != "Union";
  return isUniform && !last.empty() ? ofType(partsOf(*generic->index).back()) : "";
}

}  // namespace

Elements::Elements(const Code& code, const lang::FunctionDef* function) : code_(code) {
  if (function && function->span.text().find("tensor(") != std::string_view::npos) findVariables(*function);
}

void Elements::findVariables(const lang::Node& node) {
  if (const auto* parameter = node.as<lang::Parameter>()) variables_[parameter->name] = ofType(parameter->annotation);
  const auto* assignment = node.as<lang::Assign>();
  if (!assignment) return lang::forEachChild(node, [&](const lang::Node& child) { findVariables(child); });
  const lang::List<lang::Expr> targets = partsOf(*assignment->targets.front());
  const lang::List<lang::Expr> values = assignment->value ? partsOf(*assignment->value) : lang::List<lang::Expr>();
  for (std::size_t index = 0; index < targets.size() && targets.size() == values.size(); ++index) {
    std::string_view& kind = variables_[targets[index]->span.text()];
    if (kind.empty()) kind = assignment->annotation ? ofType(assignment->annotation) : of(*values[index]);
  }
}

std::string_view Elements::of(const lang::Expr& list) const {
  if (const auto known = variables_.find(list.span.text()); known != variables_.end()) return known->second;
  if (const auto* call = list.as<lang::Call>()) return ofCall(*call);
  if (const auto* item = list.as<lang::Subscript>()) return of(*item->object);
  if (list.as<lang::Attribute>()) return ofMember(code_.identifier(list));
  const auto* display = list.as<lang::Display>();
  if (!display || display->collection != lang::Collection::List || display->items.empty()) return "";
  const auto* literal = display->items.front()->as<lang::Literal>();
  return literal && literal->type == lang::LiteralKind::Int ? "int" : of(*display->items.front());
}

std::string_view Elements::ofCall(const lang::Call& call) const {
  const std::string name = operatorOf(code_, call);
  const std::string_view callee = call.callee->span.text();
  const lang::Expr* first = call.arguments.empty() ? nullptr : call.arguments.front()->value;
  if (callee == "annotate" || callee == "unchecked_cast") return ofType(first);
  if (name == "aten::size") return "int";
  if (callee == "sorted" || std::ranges::count(kKeeping, name) != 0) return first ? of(*first) : "";
  return name.empty() ? of(*call.callee) : "";
}

// Of an attribute, or of what a method or function gives, if all those of this name agree.
std::string_view Elements::ofMember(const std::string& name) const {
  std::set<std::string_view> kinds;
  for (const auto& [qualifiedName, definition] : code_.definitions()) {
    for (const Attribute& attribute : definition.attributes) {
      if (attribute.name == name) kinds.insert(ofType(attribute.type));
    }
    for (const lang::FunctionDef* function : definition.functions) {
      if (function->name->span.text() == name) kinds.insert(ofType(function->returns));
    }
  }
  return kinds.size() == 1 ? *kinds.begin() : "";
}

}  // namespace taper::archive::torchscript
