// The values that syntax has before the program runs.
#include <algorithm>

#include "frontend/modules.h"
#include "runtime/bytes.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::frontend {
namespace {

std::optional<rt::Value> literalValue(const lang::Literal& literal) {
  switch (literal.type) {
    case lang::LiteralKind::None: return rt::Value::none();
    case lang::LiteralKind::True: return rt::Value::ofBool(true);
    case lang::LiteralKind::False: return rt::Value::ofBool(false);
    case lang::LiteralKind::Ellipsis: return rt::Value::ellipsis();
    case lang::LiteralKind::Int: return rt::Value::ofInt(literal.integer);
    case lang::LiteralKind::Float: return rt::Value::ofFloat(literal.real);
    case lang::LiteralKind::Str: return rt::Str::make(literal.text);
    case lang::LiteralKind::Bytes: return rt::Bytes::make(literal.text);
    default: return std::nullopt;
  }
}

}  // namespace

const std::string* stringIn(const lang::Expr& expression) {
  const auto* literal = expression.as<lang::Literal>();
  return literal && literal->type == lang::LiteralKind::Str ? &literal->text : nullptr;
}

std::optional<std::vector<std::string>> stringsIn(const lang::Expr* expression) {
  const auto* display = expression ? expression->as<lang::Display>() : nullptr;
  if (!display || display->collection > lang::Collection::List) return std::nullopt;
  std::vector<std::string> strings;
  for (const lang::Expr* item : display->items) {
    const std::string* text = stringIn(*item);
    if (!text) return std::nullopt;
    strings.push_back(*text);
  }
  return strings;
}

rt::Value documentationOf(const lang::Body& body) {
  const auto* first = body.empty() ? nullptr : body.front()->as<lang::Evaluate>();
  const std::string* text = first ? stringIn(*first->value) : nullptr;
  return text ? rt::Str::make(*text) : rt::Value::none();
}

std::string operatorName(const Module& module, const lang::Expr& callee) {
  const auto* name = module.isLibrary() ? callee.as<lang::Attribute>() : nullptr;
  const auto* group = name ? name->object->as<lang::Attribute>() : nullptr;
  return group && group->object->span.text() == "_ops" ? group->name + "." + name->name : "";
}

std::optional<rt::Value> Modules::constantOf(Module& module, const lang::Expr& expression) {
  if (const auto* literal = expression.as<lang::Literal>()) return literalValue(*literal);
  std::vector<rt::Value> values;
  const auto add = [&](const lang::Expr* part) {
    const std::optional<rt::Value> value = constantOf(module, *part);
    if (value) values.push_back(*value);
    return value.has_value();
  };
  if (const auto* display = expression.as<lang::Display>()) {
    if (display->collection != lang::Collection::Tuple || !std::ranges::all_of(display->items, add))
      return std::nullopt;
    return rt::Tuple::make(values);
  }
  if (!module.isLibrary()) return std::nullopt;
  if (const Symbol* symbol = symbolOf(module, expression); symbol && symbol->constant.isBound())
    return symbol->constant;
  const auto* call = expression.as<lang::Call>();
  const ir::OpDef* op = call ? ir::registry().find(operatorName(module, *call->callee)) : nullptr;
  if (!op || (op->effects & ~ir::kRaises) != 0 || !std::ranges::all_of(call->arguments, add, &lang::Argument::value))
    return std::nullopt;
  if (rt::Value result; op->run(values, result)) return result;
  rt::takePending();
  return std::nullopt;
}

}  // namespace taper::frontend
