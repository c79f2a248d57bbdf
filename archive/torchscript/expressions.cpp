#include "archive/torchscript/expressions.h"

#include "runtime/repr.h"

namespace taper::archive::torchscript {
namespace {

using Kind = Definition::Kind;
using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto kSpecialFloats = std::to_array<Spelling>(
    {{"inf", "1e999"}, {"nan", "float('nan')"}, {"infj", "complex(0, 1e999)"}, {"nanj", "complex(0, float('nan'))"}});

// The operators that are printed without their namespace.
constexpr auto kBareOperators = std::to_array<Spelling>(
    {{"complex", "aten::Complex"}, {"print", "prim::Print"}, {"sorted", "aten::sorted"}, {"str", "aten::str"}});

// An archive gives these keywords as numbers. Each has a helper of its name, which gives the object.
constexpr auto kNumberedKeywords = std::to_array<std::string_view>({"dtype", "layout", "memory_format"});

std::string_view spellingOf(std::span<const Spelling> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Spelling::first);
  return found == table.end() ? "" : found->second;
}

bool isNumber(const lang::Expr& expression) {
  if (const auto* sign = expression.as<lang::Unary>())
    return sign->op == lang::UnaryOp::Minus && isNumber(*sign->operand);
  if (const auto* sum = expression.as<lang::Binary>())
    return sum->op <= lang::BinaryOp::Subtract && isNumber(*sum->left) && isNumber(*sum->right);
  const auto* literal = expression.as<lang::Literal>();
  return literal ? literal->type >= lang::LiteralKind::Int && literal->type <= lang::LiteralKind::Imaginary
                 : !spellingOf(kSpecialFloats, expression.span.text()).empty();
}

}  // namespace

void Expressions::write(const lang::Expr& expression) {
  if (sizes_.isSize(expression)) {
    out_.write(out_.operatorNamed("prim::NumToTensor"), "(");
    return writeSize(expression), out_.write(")");
  }
  switch (expression.kind) {
    case lang::Kind::Name: return name(expression.cast<lang::Name>());
    case lang::Kind::Literal: return literal(expression.cast<lang::Literal>());
    case lang::Kind::Display: return display(expression.cast<lang::Display>());
    case lang::Kind::Attribute: return attribute(expression.cast<lang::Attribute>());
    case lang::Kind::Call: return call(expression.cast<lang::Call>());
    default: break;
  }
  if (const auto* item = expression.as<lang::Subscript>()) {
    out_.mark(item->span);
    out_.write(out_.operatorNamed("aten::__getitem__"), "(");
    return write(*item->object), out_.write(", "), write(*item->index), out_.write(")");
  }
  if (!isNumber(expression)) code_.fail(expression.span, "this is not an expression that TorchScript writes");
  if (const auto* sign = expression.as<lang::Unary>()) return out_.write("(-"), write(*sign->operand), out_.write(")");
  const auto& sum = expression.cast<lang::Binary>();
  out_.write("("), write(*sum.left), out_.write(lang::spelling(sum.op)), write(*sum.right), out_.write(")");
}

void Expressions::writeSize(const lang::Expr& size) {
  sizes_.writeAsInt(
      size, [&](const lang::Expr& part) { part.as<lang::Name>() ? name(part.cast<lang::Name>()) : write(part); });
}

void Expressions::name(const lang::Name& name) {
  const std::string id = code_.identifier(name);
  if (scope_.assignments.contains(id) && !scope_.functions.contains(id)) return out_.write(Scope::variable(id));
  const std::string_view number = spellingOf(kSpecialFloats, id);
  if (number.empty()) code_.fail(name.span, fmt::format("name '{}' is not defined", id));
  out_.write(number);
}

void Expressions::literal(const lang::Literal& literal) {
  switch (literal.type) {
    case lang::LiteralKind::None: return out_.write("None");
    case lang::LiteralKind::True: return out_.write("True");
    case lang::LiteralKind::False: return out_.write("False");
    case lang::LiteralKind::Int: return out_.write(std::to_string(literal.integer));
    case lang::LiteralKind::Str: return out_.write(rt::quote(code_.text(literal)));
    case lang::LiteralKind::Float:
    case lang::LiteralKind::Imaginary:
      return out_.write(std::isinf(literal.real) ? literal.real < 0 ? "-1e999" : "1e999" : rt::reprFloat(literal.real),
                        literal.type == lang::LiteralKind::Float ? "" : "j");
    default: code_.fail(literal.span, "this is not a literal that TorchScript writes");
  }
}

void Expressions::display(const lang::Display& display) {
  using lang::Collection;
  if (display.collection == Collection::Set) code_.fail(display.span, "TorchScript has no sets");
  const std::string_view brackets = display.collection == Collection::Tuple  ? "()"
                                    : display.collection == Collection::List ? "[]"
                                                                             : "{}";
  out_.write(brackets.front());
  out_.each(display.items, [&](const lang::Expr* item) {
    const auto* entry = item->as<lang::Entry>();
    if (!entry || !entry->key) return write(*item);
    write(*entry->key), out_.write(": "), write(*entry->value);
  });
  out_.write(brackets.back());
}

void Expressions::attribute(const lang::Attribute& attribute) {
  if (const std::optional<std::size_t> index = constantIndexOf(out_, attribute))
    return out_.write(scope_.constants, "[", std::to_string(*index), "]");
  const std::string name = code_.identifier(attribute);
  const Definition* owner = code_.find(*attribute.object);
  if (!owner) return read(*attribute.object, name);
  if (owner->kind != Kind::Enum || std::ranges::count(owner->attributes, name, &Attribute::name) == 0)
    code_.fail(attribute.span, fmt::format("'{}' has no member '{}'", owner->qualifiedName, name));
  out_.write(generatedName(*owner), ".", name);
}

// An enum's member and a module may both have a `name` and a `value`.
void Expressions::read(const lang::Expr& object, const std::string& name) {
  const bool mayBeEnums = name == "name" || name == "value";
  out_.write(mayBeEnums ? out_.helper(name + "_of") : "getattr", "(");
  write(object);
  out_.write(mayBeEnums ? "" : ", " + quotedSlot(name), ")");
}

const lang::Expr& Expressions::argument(const lang::Call& call, std::size_t index, std::size_t count) const {
  if (call.arguments.size() != count) code_.fail(call.span, fmt::format("this call needs {} arguments", count));
  return *call.arguments[index]->value;
}

void Expressions::arguments(const lang::Call& call) {
  out_.each(call.arguments, [&](const lang::Argument* argument) {
    if (!argument->keyword.empty()) code_.fail(argument->span, "only an operator takes keywords");
    write(*argument->value);
  });
  out_.write(")");
}

void Expressions::call(const lang::Call& call) {
  out_.mark(call.span);
  if (const std::string name = operatorOf(code_, call); !name.empty()) return callOperator(name, call);
  const std::string dotted = code_.dottedName(*call.callee);
  if (const auto named = scope_.functions.find(dotted); named != scope_.functions.end())
    return callDefinition(*named->second, call);
  if (const Definition* callee = code_.find(dotted)) return callDefinition(*callee, call);
  if (call.callee->as<lang::Name>()) return callBuiltin(dotted, call);
  if (dotted.starts_with("__torch__.torch.classes.")) return callOperator(dotted.substr(0, dotted.rfind('.')), call);
  const auto* method = call.callee->as<lang::Attribute>();
  if (!method) code_.fail(call.span, "only an operator, a function or a method can be called");
  callMethod(*method, call);
}

void Expressions::callDefinition(const Definition& callee, const lang::Call& call) {
  if (callee.kind != Kind::Function && callee.kind != Kind::NamedTuple)
    code_.fail(call.span, fmt::format("'{}' cannot be called", callee.qualifiedName));
  out_.write(generatedName(callee), "(", callee.kind == Kind::Function ? scope_.constants + ", " : "");
  arguments(call);
}

void Expressions::callMethod(const lang::Attribute& method, const lang::Call& call) {
  const std::string name = code_.identifier(method);
  if (const Definition* type = code_.find(*method.object); type && type->kind == Kind::Class && name == "__new__")
    return out_.write(out_.helper("new"), "(", generatedName(*type), ", ", scope_.constants, ")");
  const bool isOperator = name == "tolist" && call.arguments.empty();
  out_.write(isOperator ? out_.operatorNamed("prim::tolist") : "", "(");
  write(*method.object);
  if (isOperator) return out_.write(")");
  out_.write(").", generatedName(0, name), "(");
  arguments(call);
}

// As for an argument that must be a number, where a tensor of one element will do.
void Expressions::convert(const std::string& type, const lang::Expr& value) {
  const bool isSize = sizes_.isSize(value);
  out_.write(type != "number" ? type : isSize ? "" : out_.operatorNamed("aten::ScalarImplicit"), "(");
  isSize ? writeSize(value) : write(value);
  out_.write(")");
}

void Expressions::callBuiltin(const std::string& name, const lang::Call& call) {
  if (name == "int" || name == "float" || name == "bool") return convert(name, argument(call, 0, 1));
  if (name == "uninitialized") return out_.write("None");
  if (name == "unchecked_cast") return write(argument(call, 1, 2));
  if (name == "getattr") return read(argument(call, 0, 2), code_.text(argument(call, 1, 2)));
  if (name == "annotate") {
    const std::string type = code_.dottedName(argument(call, 0, 2));
    const lang::Expr& value = argument(call, 1, 2);
    return type == "int" || type == "float" || type == "bool" || type == "complex" || type == "number"
               ? convert(type, value)
               : write(value);
  }
  if (name == "isinstance") {
    out_.write(out_.helper("has_type"), "(");
    return write(argument(call, 0, 2)), out_.write(", "), out_.type(&argument(call, 1, 2)), out_.write(")");
  }
  if (name == "fork" || name == "awaitable") {
    const std::string function = code_.identifier(argument(call, 0, 1));
    if (!scope_.innerFunctions.contains(function)) code_.fail(call.span, "only an inner function can be forked");
    return out_.write(out_.helper("finished"), "(", Scope::variable(function), "())");
  }
  const std::string_view qualified = spellingOf(kBareOperators, name);
  if (qualified.empty()) code_.fail(call.span, fmt::format("'{}' is not a function that an archive can call", name));
  callOperator(std::string(qualified), call);
}

void Expressions::callOperator(const std::string& name, const lang::Call& call) {
  // As syntax, these let the checker rule out branches.
  if (name == "aten::__not__") return out_.write("(not "), write(argument(call, 0, 1)), out_.write(")");
  if (name == "aten::__is__" || name == "aten::__isnot__") {
    out_.write("("), write(argument(call, 0, 2)), out_.write(name == "aten::__is__" ? " is " : " is not ");
    return write(argument(call, 1, 2)), out_.write(")");
  }
  const std::string function = out_.operatorNamed(name);
  out_.write(function.empty() ? out_.helper("unsupported") + "(" + rt::quote(name) + ", " : function + "(");
  for (const lang::Argument* argument : call.arguments) {
    const std::string keyword = argument->keyword.empty() ? "" : code_.identifier(argument->keyword, argument->span);
    const bool isNumbered = std::ranges::count(kNumberedKeywords, keyword) != 0;
    const bool isNone = argument->value->span.text() == "None";
    if (keyword == "pin_memory" || (isNone && (isNumbered || keyword == "device" || keyword == "generator"))) continue;
    const bool isData = keyword.empty() && (name == "aten::tensor" || name == "aten::as_tensor");
    const std::string_view elements = isData ? scope_.elements.of(*argument->value) : "";
    const std::string helper = isNumbered ? keyword : elements.empty() ? "" : fmt::format("{}_elements", elements);
    out_.write(keyword, keyword.empty() ? "" : "=", helper.empty() ? "" : out_.helper(helper) + "(");
    write(*argument->value);
    out_.write(helper.empty() ? ", " : "), ");
  }
  out_.write(")");
}

}  // namespace taper::archive::torchscript
