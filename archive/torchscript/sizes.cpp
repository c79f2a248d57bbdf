#include "archive/torchscript/sizes.h"

#include <charconv>
#include <ranges>

namespace taper::archive::torchscript {

std::string operatorOf(const Code& code, const lang::Expr& expression) {
  const auto* call = expression.as<lang::Call>();
  const auto* callee = call ? call->callee->as<lang::Attribute>() : nullptr;
  if (!callee) return "";
  const std::string space = code.dottedName(*callee->object);
  if (space == "torch" || space == "torch.autograd") return "aten::" + code.identifier(*callee);
  constexpr std::string_view kOps = "ops.";
  return space.starts_with(kOps) && space.rfind('.') + 1 == kOps.size()
             ? space.substr(kOps.size()) + "::" + code.identifier(*callee)
             : "";
}

std::optional<std::size_t> constantIndexOf(const Output& out, const lang::Expr& expression) {
  const auto* attribute = expression.as<lang::Attribute>();
  if (!attribute || attribute->object->span.text() != "CONSTANTS") return std::nullopt;
  const std::string& name = attribute->name;
  std::size_t index = SIZE_MAX;
  std::from_chars(name.data() + 1, name.data() + name.size(), index);
  if (index >= out.constants.size()) out.code.fail(expression.span, fmt::format("'constants.pkl' has no {}", name));
  return index;
}

Sizes::Sizes(Output& out, const lang::FunctionDef* function) : out_(out) {
  if (function && function->span.text().find("NumToTensor") != std::string_view::npos) findWrites(*function);
}

// From the last statement back, so that a write to a view reaches what the view was taken from.
void Sizes::findWrites(const lang::Node& node) {
  std::vector<const lang::Node*> children;
  lang::forEachChild(node, [&](const lang::Node& child) { children.push_back(&child); });
  for (const lang::Node* child : std::views::reverse(children)) findWrites(*child);
  const auto* call = node.as<lang::Call>();
  if (call && operatorOf(out_.code, *call).ends_with('_')) noteWrite(*call);
  const auto* assignment = node.as<lang::Assign>();
  if (assignment && assignment->value && written_.contains(assignment->targets.front()->span.text()))
    noteWrite(*assignment->value);
}

// Any operator but arithmetic may give a view of its first argument.
void Sizes::noteWrite(const lang::Expr& tensor) {
  const auto* call = tensor.as<lang::Call>();
  if (!call) return void(written_.emplace(tensor.span.text()));
  if (!call->arguments.empty() && arithmeticOf(tensor).empty()) noteWrite(*call->arguments.front()->value);
}

std::optional<std::int64_t> Sizes::constantIn(const lang::Expr& expression) const {
  if (const auto* literal = expression.as<lang::Literal>(); literal && literal->type == lang::LiteralKind::Int)
    return literal->integer;
  const std::optional<std::size_t> index = constantIndexOf(out_, expression);
  return index && !written_.contains(expression.span.text()) ? integerIn(out_.constants[*index]) : std::nullopt;
}

// The operator that does on ints what this call does on tensors of them, if there is one.
std::string Sizes::arithmeticOf(const lang::Expr& expression) const {
  const std::string name = operatorOf(out_.code, expression);
  if (name.empty()) return "";
  const lang::List<lang::Argument>& arguments = expression.cast<lang::Call>().arguments;
  if (arguments.size() == 1) return name == "aten::neg" ? name : "";
  if (arguments.size() < 2 || arguments.size() > 3 || !arguments[1]->keyword.empty()) return "";
  const std::string_view option = arguments.size() == 3 ? arguments[2]->span.text() : "";
  if (name == "aten::add" || name == "aten::sub" || name == "aten::mul" || name == "aten::remainder")
    return option.empty() || option == "alpha=1" ? name : "";
  if ((name == "aten::floor_divide" && option.empty()) || (name == "aten::div" && option == "rounding_mode=\"floor\""))
    return "aten::floordiv";
  return name == "aten::div" && option == "rounding_mode=\"trunc\"" ? "prim::truncating_div" : "";
}

bool Sizes::isSize(const lang::Expr& expression) const {
  if (expression.as<lang::Name>()) return holdsInt(out_.code.identifier(expression));
  const auto* call = expression.as<lang::Call>();
  if (!call || call->arguments.empty()) return false;
  const lang::Expr& first = *call->arguments.front()->value;
  if (operatorOf(out_.code, *call) == "prim::NumToTensor") {
    const std::string inner = operatorOf(out_.code, first);
    return inner == "aten::numel" || (inner == "aten::size" && first.cast<lang::Call>().arguments.size() == 2);
  }
  if (arithmeticOf(*call).empty()) return false;
  if (call->arguments.size() == 1) return isSize(first);
  const lang::Expr& second = *call->arguments[1]->value;
  return constantIn(first) ? isSize(second) : isSize(first) && (constantIn(second) || isSize(second));
}

bool Sizes::adopt(const std::string& variable) {
  return !written_.contains(variable) && variables_.insert(variable).second;
}

void Sizes::writeAsInt(const lang::Expr& size, const WriteExpression& writePlain) {
  if (const std::optional<std::int64_t> constant = constantIn(size)) return out_.write(std::to_string(*constant));
  const auto* call = size.as<lang::Call>();
  const std::string arithmetic = arithmeticOf(size);
  if (arithmetic.empty()) return writePlain(call ? *call->arguments.front()->value : size);
  out_.mark(size.span);
  out_.write(out_.operatorNamed(arithmetic), "(");
  out_.each(std::span(call->arguments).first(std::min<std::size_t>(call->arguments.size(), 2)),
            [&](const lang::Argument* argument) { writeAsInt(*argument->value, writePlain); });
  out_.write(")");
}

}  // namespace taper::archive::torchscript
