#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "lang/parser.h"

namespace taper::lang {
namespace {

struct Infix {
  Symbol symbol;
  BinaryOp op;
  int precedence;
};

constexpr auto kInfixes = std::to_array<Infix>({{"|", BinaryOp::BitOr, 1},
                                                {"^", BinaryOp::BitXor, 2},
                                                {"&", BinaryOp::BitAnd, 3},
                                                {"<<", BinaryOp::ShiftLeft, 4},
                                                {">>", BinaryOp::ShiftRight, 4},
                                                {"+", BinaryOp::Add, 5},
                                                {"-", BinaryOp::Subtract, 5},
                                                {"*", BinaryOp::Multiply, 6},
                                                {"/", BinaryOp::Divide, 6},
                                                {"//", BinaryOp::FloorDivide, 6},
                                                {"%", BinaryOp::Modulo, 6},
                                                {"@", BinaryOp::MatrixMultiply, 6}});

// In the order of CompareOp.
constexpr auto kRelations = std::to_array<Symbol>({"==", "!=", "<", "<=", ">", ">="});

// In the order of LiteralKind.
constexpr auto kSingletons = std::to_array<Symbol>({"None", "True", "False", "..."});

constexpr auto kExpressionStarts = std::to_array<Symbol>(
    {"(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False"});

std::string_view describe(const Expr& expression) {
  switch (expression.kind) {
    case Kind::Call: return "a function call";
    case Kind::Literal:
    case Kind::FormatString: return "a literal";
    case Kind::Compare: return "a comparison";
    default: return "this expression";
  }
}

}  // namespace

bool Parser::atExpression() const {
  return at(TokenKind::Name) || at(TokenKind::Number) || at(TokenKind::String) || at(TokenKind::FormatStart) ||
         std::ranges::count(kExpressionStarts, peek().symbol) != 0;
}

const Expr* Parser::parseExpressions() { return parseTuple(&Parser::parseStarredOrPlain); }

const Expr* Parser::parseExpressionsOrYield() {
  if (!at("yield")) return parseExpressions();
  auto* yield = start<Yield>();
  take();
  yield->delegates = accept("from");
  if (yield->delegates || atExpression()) yield->value = yield->delegates ? parseExpression() : parseExpressions();
  return finish(yield);
}

// One item, or a tuple without brackets.
const Expr* Parser::parseTuple(const Expr* (Parser::*parseItem)()) {
  const Span begin = peek().span;
  const Expr* first = (this->*parseItem)();
  const bool isIndex = parseItem == &Parser::parseIndex;
  if (!at(",") && (!isIndex || !first->as<Starred>())) return first;
  auto* tuple = tree_.make<Display>(begin);
  tuple->items = {first};
  while (accept(",") && (atExpression() || (isIndex && at(":")))) tuple->items.push_back((this->*parseItem)());
  return finish(tuple);
}

const Expr* Parser::parseStarredOrNamed() { return at("*") ? parseStarredOrPlain() : parseNamed(); }

const Expr* Parser::parseStarredOrPlain() { return at("*") ? parseTarget() : parseExpression(); }

const Expr* Parser::parseTarget() {
  if (!at("*")) return parseBinary();
  auto* starred = start<Starred>();
  take();
  starred->value = parseBinary();
  return finish(starred);
}

const Expr* Parser::parseNamed() {
  if (!at(TokenKind::Name) || !at(":=", 1)) return parseExpression();
  auto* walrus = start<Walrus>();
  walrus->target = parseName();
  take();
  walrus->value = parseExpression();
  return finish(walrus);
}

const Expr* Parser::parseExpression() {
  Depth depth(*this);
  depth.increase();
  const Span begin = peek().span;
  if (accept("lambda")) {
    auto* lambda = tree_.make<Lambda>(begin);
    lambda->parameters = parseParameters(":", false);
    expect(":");
    lambda->body = parseExpression();
    return finish(lambda);
  }
  const Expr* then = parseLogical(false);
  if (!accept("if")) return then;
  auto* conditional = tree_.make<Conditional>(begin);
  conditional->then = then;
  conditional->test = parseLogical(false);
  expect("else");
  conditional->otherwise = parseExpression();
  return finish(conditional);
}

// Chains lean right, which is how they short-circuit.
const Expr* Parser::parseLogical(bool isAnd) {
  const Span begin = peek().span;
  const Expr* left = isAnd ? parseNegation() : parseLogical(true);
  if (!accept(isAnd ? Symbol("and") : Symbol("or"))) return left;
  Depth depth(*this);
  depth.increase();
  auto* logical = tree_.make<Logical>(begin);
  logical->isAnd = isAnd;
  logical->left = left;
  logical->right = parseLogical(isAnd);
  return finish(logical);
}

const Expr* Parser::parseNegation() {
  if (!at("not")) return parseComparison();
  Depth depth(*this);
  depth.increase();
  auto* negation = start<Unary>();
  take();
  negation->op = UnaryOp::Not;
  negation->operand = parseNegation();
  return finish(negation);
}

const Expr* Parser::parseComparison() {
  const auto acceptOperator = [&]() -> std::optional<CompareOp> {
    for (std::size_t index = 0; index < kRelations.size(); ++index) {
      if (accept(kRelations[index])) return static_cast<CompareOp>(index);
    }
    if (accept("is")) return accept("not") ? CompareOp::IsNot : CompareOp::Is;
    const bool negated = at("in", 1) && accept("not");
    if (accept("in")) return negated ? CompareOp::NotIn : CompareOp::In;
    return std::nullopt;
  };
  const Span begin = peek().span;
  const Expr* first = parseBinary();
  std::optional<CompareOp> op = acceptOperator();
  if (!op) return first;
  auto* compare = tree_.make<Compare>(begin);
  compare->operands = {first};
  for (Depth depth(*this); op; op = acceptOperator()) {
    depth.increase();
    compare->ops.push_back(*op);
    compare->operands.push_back(parseBinary());
  }
  return finish(compare);
}

const Expr* Parser::parseBinary(int lowestPrecedence) {
  const Span begin = peek().span;
  Depth depth(*this);
  const Expr* left = parseUnary();
  while (at(TokenKind::Operator)) {
    const auto* infix = std::ranges::find(kInfixes, peek().symbol, &Infix::symbol);
    if (infix == kInfixes.end() || infix->precedence < lowestPrecedence) break;
    depth.increase();
    take();
    auto* binary = tree_.make<Binary>(begin);
    binary->op = infix->op;
    binary->left = left;
    binary->right = parseBinary(infix->precedence + 1);
    left = finish(binary);
  }
  return left;
}

const Expr* Parser::parseUnary() {
  if (!at("-") && !at("+") && !at("~")) return parsePower();
  const UnaryOp op = at("-") ? UnaryOp::Minus : at("+") ? UnaryOp::Plus : UnaryOp::Invert;
  const Span begin = take().span;
  if (op == UnaryOp::Minus && at(TokenKind::Number) && !at("**", 1) && !at(".", 1) && !at("(", 1) && !at("[", 1)) {
    return parseNumber(true, begin);
  }
  Depth depth(*this);
  depth.increase();
  auto* unary = tree_.make<Unary>(begin);
  unary->op = op;
  unary->operand = parseUnary();
  return finish(unary);
}

const Expr* Parser::parsePower() {
  const Span begin = peek().span;
  const bool awaited = accept("await");
  const Expr* base = parsePrimary();
  if (awaited) {
    auto* await = tree_.make<Await>(begin);
    await->value = base;
    base = finish(await);
  }
  if (!accept("**")) return base;
  Depth depth(*this);
  depth.increase();
  auto* power = tree_.make<Binary>(begin);
  power->op = BinaryOp::Power;
  power->left = base;
  power->right = parseUnary();
  return finish(power);
}

const Expr* Parser::parsePrimary() {
  const Span begin = peek().span;
  Depth depth(*this);
  for (const Expr* primary = parseAtom();; depth.increase()) {
    if (accept(".")) {
      auto* attribute = tree_.make<Attribute>(begin);
      attribute->object = primary;
      attribute->name = parseName()->id;
      primary = finish(attribute);
    } else if (at("(")) {
      auto* call = tree_.make<Call>(begin);
      call->callee = primary;
      call->arguments = parseArguments();
      primary = finish(call);
    } else if (accept("[")) {
      auto* subscript = tree_.make<Subscript>(begin);
      subscript->object = primary;
      subscript->index = parseTuple(&Parser::parseIndex);
      expect("]");
      primary = finish(subscript);
    } else {
      return primary;
    }
  }
}

const Expr* Parser::parseIndex() {
  const Span begin = peek().span;
  const Expr* first = at(":") ? nullptr : parseStarredOrNamed();
  if (!accept(":")) return first;
  auto* slice = tree_.make<Slice>(begin);
  slice->start = first;
  if (atExpression()) slice->stop = parseExpression();
  if (accept(":") && atExpression()) slice->step = parseExpression();
  return finish(slice);
}

const Expr* Parser::parseAtom() {
  if (at(TokenKind::Name)) return parseName();
  if (at(TokenKind::Number)) return parseNumber(false, peek().span);
  if (at(TokenKind::String) || at(TokenKind::FormatStart)) return parseStrings();
  if (at("(")) return parseBrackets(Collection::Tuple, ")");
  if (at("[")) return parseBrackets(Collection::List, "]");
  if (at("{")) return parseBrackets(Collection::Dict, "}");
  const auto* singleton = std::ranges::find(kSingletons, peek().symbol);
  if (singleton == kSingletons.end()) expected("an expression");
  auto* literal = tree_.make<Literal>(take().span);
  literal->type = static_cast<LiteralKind>(singleton - kSingletons.begin());
  return literal;
}

const Expr* Parser::parseBrackets(Collection collection, std::string_view closing) {
  const Span begin = take().span;
  const bool braces = collection == Collection::Dict;
  if (collection == Collection::Tuple && at("yield")) {
    const Expr* yield = parseExpressionsOrYield();
    expect(closing);
    return yield;
  }
  List<Expr> items;
  while (!at(Symbol::of(closing))) {
    const Expr* item = braces ? parseEntryOrElement() : parseStarredOrNamed();
    if (braces && items.empty() && !item->as<Entry>()) collection = Collection::Set;
    if (braces && (collection == Collection::Dict) != (item->kind == Kind::Entry)) {
      fail(item->span, "the items in braces must all be 'key: value', or none of them");
    }
    if (items.empty() && (at("for") || at("async"))) {
      const Expr* comprehension = parseComprehension(begin, collection, item);
      expect(closing);
      return finish(const_cast<Expr*>(comprehension));
    }
    if (items.empty() && collection == Collection::Tuple && accept(")")) {
      if (item->as<Starred>()) fail(item->span, "a starred expression cannot stand alone");
      return item;
    }
    items.push_back(item);
    if (!accept(",") && !at(Symbol::of(closing))) expected(fmt::format("',' or '{}'", closing));
  }
  take();
  auto* display = tree_.make<Display>(begin);
  display->collection = collection;
  display->items = std::move(items);
  return finish(display);
}

const Expr* Parser::parseEntryOrElement() {
  const Span begin = peek().span;
  const Expr* key = accept("**") ? nullptr : parseStarredOrNamed();
  if (key && (key->as<Starred>() || !accept(":"))) return key;
  auto* entry = tree_.make<Entry>(begin);
  entry->key = key;
  entry->value = key ? parseExpression() : parseBinary();
  return finish(entry);
}

const Expr* Parser::parseComprehension(Span begin, Collection collection, const Expr* element) {
  if (element->as<Starred>() || (element->as<Entry>() && !element->cast<Entry>().key)) {
    fail(element->span, "unpacking cannot be used in a comprehension");
  }
  auto* comprehension = tree_.make<Comprehension>(begin);
  comprehension->collection = collection == Collection::Tuple ? Collection::Generator : collection;
  comprehension->element = element;
  for (Depth depth(*this); at("for") || at("async"); depth.increase()) {
    auto* clause = start<Clause>();
    clause->isAsync = accept("async");
    expect("for");
    clause->target = parseTuple(&Parser::parseTarget);
    checkTarget(*clause->target, "assign to");
    expect("in");
    clause->iterable = parseLogical(false);
    for (; accept("if"); depth.increase()) clause->conditions.push_back(parseLogical(false));
    comprehension->clauses.push_back(finish(clause));
  }
  return finish(comprehension);
}

List<Argument> Parser::parseArguments() {
  expect("(");
  List<Argument> arguments;
  std::set<std::string_view> keywords;
  bool afterKeyword = false;
  while (!accept(")")) {
    auto* argument = start<Argument>();
    if (accept("**")) {
      argument->keyword = "**";
    } else if (at(TokenKind::Name) && at("=", 1)) {
      argument->keyword = parseName()->id;
      take();
      if (!keywords.insert(argument->keyword).second) {
        fail(argument->span, fmt::format("keyword argument '{}' is repeated", argument->keyword));
      }
    }
    if (argument->keyword.empty() && accept("*")) {
      auto* starred = tree_.make<Starred>(argument->span);
      starred->value = parseExpression();
      argument->value = finish(starred);
    } else {
      argument->value = argument->keyword.empty() ? parseNamed() : parseExpression();
    }
    if (argument->keyword.empty() && (at("for") || at("async"))) {
      argument->value = parseComprehension(argument->span, Collection::Tuple, argument->value);
      if (!arguments.empty() || !at(")")) fail(argument->value->span, "this generator expression needs parentheses");
    }
    finish(argument);
    if (afterKeyword && argument->keyword.empty() && !argument->value->as<Starred>()) {
      fail(argument->span, "a positional argument cannot follow a keyword argument");
    }
    afterKeyword |= !argument->keyword.empty();
    arguments.push_back(argument);
    if (!accept(",") && !at(")")) expected("',' or ')'");
  }
  return arguments;
}

List<Parameter> Parser::parseParameters(Symbol closing, bool annotated) {
  std::vector<Parameter*> parameters;
  std::set<std::string_view> names;
  Passing passing = Passing::Either;
  while (!at(closing)) {
    const bool keywordOnly = passing == Passing::KeywordOnly;
    if (!parameters.empty() && parameters.back()->passing == Passing::Keywords) {
      fail(peek().span, "no parameter may follow a '**' parameter");
    }
    if (at("/") && !parameters.empty() && !keywordOnly && parameters[0]->passing == Passing::Either) {
      take();
      for (Parameter* earlier : parameters) earlier->passing = Passing::PositionalOnly;
    } else if (!keywordOnly && at("*") && at(",", 1) && at(TokenKind::Name, 2)) {
      take();
      passing = Passing::KeywordOnly;
    } else {
      const Passing own = accept("**") ? Passing::Keywords : !keywordOnly && accept("*") ? Passing::Rest : passing;
      auto* parameter = start<Parameter>();
      parameter->name = parseName()->id;
      parameter->passing = own;
      if (!names.insert(parameter->name).second) {
        fail(parameter->span, fmt::format("parameter '{}' is repeated", parameter->name));
      }
      if (annotated && accept(":"))
        parameter->annotation = own == Passing::Rest ? parseStarredOrPlain() : parseExpression();
      if (own == passing && accept("=")) parameter->fallback = parseExpression();
      if (own == Passing::Either && !parameter->fallback && !parameters.empty() && parameters.back()->fallback) {
        fail(parameter->span, "a parameter without a default cannot follow one with a default");
      }
      if (own == Passing::Rest) passing = Passing::KeywordOnly;
      parameters.push_back(parameter);
    }
    if (!accept(",")) break;
  }
  return {parameters.begin(), parameters.end()};
}

void Parser::checkTarget(const Expr& target, std::string_view action) {
  if (target.as<Name>() || target.as<Attribute>() || target.as<Subscript>()) return;
  const auto* display = target.as<Display>();
  if (!display || display->collection > Collection::List) {
    fail(target.span, fmt::format("cannot {} {}", action, describe(target)));
  }
  bool starred = false;
  for (const Expr* item : display->items) {
    const auto* star = action == "delete" ? nullptr : item->as<Starred>();
    if (star && std::exchange(starred, true)) fail(item->span, "only one target may be starred");
    checkTarget(star ? *star->value : *item, action);
  }
}

}  // namespace taper::lang
