#include "frontend/class_calls.h"

#include <sstream>

namespace taper::frontend {
namespace {

// A member's name, and what the call pairs it with: a type, a value, or nothing.
using Members = std::vector<std::pair<std::string, const lang::Expr*>>;

std::string literalText(const lang::Expr& expression) {
  if (const std::string* text = stringIn(expression)) return *text;
  throw lang::Diagnostic{expression.span, "a class's name and members must be written out as string literals", {}};
}

Members membersOf(const lang::Expr& expression) {
  Members members;
  if (const auto* display = expression.as<lang::Display>()) {
    for (const lang::Expr* item : display->items) {
      const auto* pair = item->as<lang::Display>();
      if (const auto* entry = item->as<lang::Entry>(); entry && entry->key) {
        members.emplace_back(literalText(*entry->key), entry->value);
      } else if (pair && pair->items.size() == 2) {
        members.emplace_back(literalText(*pair->items[0]), pair->items[1]);
      } else {
        members.emplace_back(literalText(*item), nullptr);
      }
    }
    return members;
  }
  std::string text = literalText(expression);
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  for (std::string word; words >> word;) members.emplace_back(word, nullptr);
  return members;
}

class Builder {
 public:
  Builder(Module& module, const lang::Call& call, std::string_view option) : module_(module), call_(call) {
    if (call.arguments.size() < 2) throw lang::Diagnostic{call.span, "this call needs a name and the members", {}};
    for (const lang::Argument* argument : std::span(call.arguments).subspan(2)) {
      if (argument->keyword != option)
        throw lang::Diagnostic{argument->span, fmt::format("the only option here is '{}'", option), {}};
      this->option = argument->value;
    }
    members = membersOf(*call.arguments[1]->value);
    statement = make<lang::ClassDef>();
    statement->bases = {make<lang::Argument>()};
    statement->name = name(literalText(*call.arguments[0]->value));
    module.lateClasses[statement] = {statement->name->id, false};
  }

  template <typename Node>
  Node* make() const {
    return module_.tree.make<Node>(call_.span);
  }

  const lang::Name* name(std::string id) const {
    auto* made = make<lang::Name>();
    made->id = std::move(id);
    return made;
  }

  void assign(const std::string& target, const lang::Expr* annotation, const lang::Expr* value) const {
    auto* assignment = make<lang::Assign>();
    assignment->targets = {name(target)};
    assignment->annotation = annotation;
    assignment->value = value;
    statement->body.push_back(assignment);
  }

  Members members;
  const lang::Expr* option = nullptr;
  lang::ClassDef* statement = nullptr;

 private:
  Module& module_;
  const lang::Call& call_;
};

}  // namespace

const lang::ClassDef& namedTupleStatement(Module& module, const lang::Call& call) {
  const Builder builder(module, call, "defaults");
  const auto* defaults = builder.option ? builder.option->as<lang::Display>() : nullptr;
  if (builder.option && (!defaults || defaults->items.size() > builder.members.size()))
    throw lang::Diagnostic{builder.option->span, "the defaults must be written out, at most one for each field", {}};
  auto* anyType = builder.make<lang::Literal>();
  anyType->type = lang::LiteralKind::Ellipsis;
  std::size_t left = builder.members.size();
  for (const auto& [name, type] : builder.members) {
    const bool hasDefault = defaults && left <= defaults->items.size();
    builder.assign(name, type ? type : anyType, hasDefault ? defaults->items[defaults->items.size() - left] : nullptr);
    --left;
  }
  return *builder.statement;
}

const lang::ClassDef& enumStatement(Module& module, const lang::Call& call, bool isFlag, bool isText) {
  const Builder builder(module, call, "start");
  const auto* start = builder.option ? builder.option->as<lang::Literal>() : nullptr;
  if (builder.option && (!start || start->type != lang::LiteralKind::Int))
    throw lang::Diagnostic{builder.option->span, "the start must be an int literal", {}};
  std::uint64_t next = start ? start->integer : 1;
  for (const auto& [name, value] : builder.members) {
    auto* counted = builder.make<lang::Literal>();
    counted->type = isText ? lang::LiteralKind::Str : lang::LiteralKind::Int;
    counted->integer = static_cast<std::int64_t>(std::exchange(next, isFlag ? 2 * next : next + 1));
    if (isText)
      std::ranges::transform(name, std::back_inserter(counted->text), [](char letter) { return std::tolower(letter); });
    builder.assign(name, nullptr, value ? value : counted);
  }
  return *builder.statement;
}

}  // namespace taper::frontend
