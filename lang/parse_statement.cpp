#include <algorithm>
#include <utility>

#include "lang/parser.h"

namespace taper::lang {

void Parser::parseStatement(Body& body) {
  try {
    if (at(TokenKind::Indent)) fail(peek(1).span, "unexpected indent");
    if (const Stmt* compound = parseCompoundStatement()) {
      body.push_back(compound);
    } else {
      parseSimpleStatements(body);
    }
  } catch (const Failure& failure) {
    report(failure);
    recover();
  }
}

// Skips the rest of a broken statement. Its blocks are still parsed, for the errors in them.
void Parser::recover() {
  do {
    while (!at(TokenKind::Newline) && !at(TokenKind::Indent) && !at(TokenKind::End)) take();
    if (at(TokenKind::Newline)) take();
    if (at(TokenKind::Indent)) {
      take();
      for (Body ignored; !at(TokenKind::Dedent) && !at(TokenKind::End);) parseStatement(ignored);
      take();
    }
  } while (at("elif") || at("else") || at("except") || at("finally"));
}

Body Parser::parseBlock() {
  expect(":");
  Body body;
  if (!at(TokenKind::Newline)) {
    parseSimpleStatements(body);
  } else if (!at(TokenKind::Indent, 1)) {
    fail(at(TokenKind::End, 1) ? peek().span : peek(1).span, "expected an indented block");
  } else {
    take();
    take();
    while (!at(TokenKind::Dedent) && !at(TokenKind::End)) parseStatement(body);
    take();
  }
  return body;
}

Body Parser::parseElse() { return accept("else") ? parseBlock() : Body(); }

void Parser::parseSimpleStatements(Body& body) {
  do {
    body.push_back(parseSimpleStatement());
  } while (accept(";") && !at(TokenKind::Newline));
  if (!at(TokenKind::Newline)) expected("the end of the statement");
  take();
}

const Stmt* Parser::parseSimpleStatement() {
  const Span begin = peek().span;
  if (accept("pass")) return tree_.make<Pass>(begin);
  if (accept("break")) return tree_.make<Break>(begin);
  if (accept("continue")) return tree_.make<Continue>(begin);
  if (at("import") || at("from")) return parseImport();
  if (accept("return")) {
    auto* statement = tree_.make<Return>(begin);
    if (atExpression()) statement->value = parseExpressions();
    return finish(statement);
  }
  if (accept("raise")) {
    auto* statement = tree_.make<Raise>(begin);
    if (atExpression()) statement->exception = parseExpression();
    if (statement->exception && accept("from")) statement->cause = parseExpression();
    return finish(statement);
  }
  if (accept("assert")) {
    auto* statement = tree_.make<Assert>(begin);
    statement->test = parseExpression();
    if (accept(",")) statement->message = parseExpression();
    return finish(statement);
  }
  if (accept("del")) {
    auto* statement = tree_.make<Delete>(begin);
    do {
      checkTarget(*statement->targets.emplace_back(parseBinary()), "delete");
    } while (accept(",") && atExpression());
    return finish(statement);
  }
  if (at("global") || at("nonlocal")) {
    auto* statement = start<Declare>();
    statement->isGlobal = take().symbol == "global";
    do {
      statement->names.push_back(parseName());
    } while (accept(","));
    return finish(statement);
  }
  if (at(TokenKind::Name, 1) && accept("type")) {
    auto* statement = tree_.make<TypeAlias>(begin);
    statement->name = parseName();
    statement->typeParameters = parseTypeParameters();
    expect("=");
    statement->value = parseExpression();
    return finish(statement);
  }
  return parseAssignment();
}

const Stmt* Parser::parseAssignment() {
  const Span begin = peek().span;
  const Expr* first = parseExpressionsOrYield();
  if (at("=") || at(":")) {
    auto* assign = tree_.make<Assign>(begin);
    if (accept(":")) {
      if (first->as<Display>()) fail(first->span, "only a single target can be annotated");
      assign->targets = {first};
      assign->annotation = parseExpression();
      if (accept("=")) assign->value = parseExpressionsOrYield();
    } else {
      for (assign->value = first; accept("="); assign->value = parseExpressionsOrYield()) {
        assign->targets.push_back(assign->value);
      }
      const auto comment = typeComment(lastEnd_, peek().span.begin);
      if (comment && assign->targets.size() == 1 && !first->as<Display>()) assign->annotation = parseComment(*comment);
    }
    for (const Expr* target : assign->targets) checkTarget(*target, "assign to");
    return finish(assign);
  }
  const std::string_view symbol = at(TokenKind::Operator) ? peek().span.text() : "";
  for (int index = 0; symbol.ends_with('=') && index <= static_cast<int>(BinaryOp::FloorDivide); ++index) {
    if (symbol.substr(0, symbol.size() - 1) != spelling(static_cast<BinaryOp>(index))) continue;
    if (first->as<Display>()) fail(first->span, fmt::format("'{}' needs a single target", symbol));
    checkTarget(*first, "assign to");
    take();
    auto* assign = tree_.make<AugmentedAssign>(begin);
    assign->op = static_cast<BinaryOp>(index);
    assign->target = first;
    assign->value = parseExpressionsOrYield();
    return finish(assign);
  }
  auto* statement = tree_.make<Evaluate>(begin);
  statement->value = first;
  return finish(statement);
}

std::string Parser::parseDottedName() {
  std::string name = parseName()->id;
  while (accept(".")) name += "." + parseName()->id;
  return name;
}

const Stmt* Parser::parseImport() {
  auto* import = start<Import>();
  if (accept("from")) {
    auto* module = start<Name>();
    while (at(".") || at("...")) module->id += take().span.text();
    if (module->id.empty() || !at("import")) module->id += parseDottedName();
    import->module = finish(module);
  }
  expect("import");
  const bool bracketed = import->module && accept("(");
  do {
    auto* alias = start<Alias>();
    import->names.push_back(alias);
    if (import->module && !bracketed && import->names.size() == 1 && accept("*")) {
      alias->name = "*";
      break;
    }
    alias->name = import->module ? parseName()->id : parseDottedName();
    finish(alias);
    if (accept("as")) alias->renamed = parseName()->id;
  } while (accept(",") && (!bracketed || !at(")")));
  if (bracketed) expect(")");
  return finish(import);
}

// Null if what follows is not a compound statement.
const Stmt* Parser::parseCompoundStatement() {
  const std::size_t keyword = at("async") ? 1 : 0;
  if (at("@") || at("def", keyword) || at("class")) return parseDefinition();
  if (at("for", keyword)) return parseFor();
  if (at("with", keyword)) return parseWith();
  if (at("if")) return parseTested<If>();
  if (at("while")) return parseTested<While>();
  if (at("try")) return parseTry();
  return at("match") ? parseMatch() : nullptr;
}

template <typename T>
const Stmt* Parser::parseTested() {
  Depth depth(*this);
  depth.increase();
  auto* statement = start<T>();
  take();
  statement->test = parseNamed();
  if (at("=")) fail(peek().span, "'=' assigns; did you mean '==' or ':='?");
  statement->body = parseBlock();
  statement->otherwise = T::kKind == Kind::If && at("elif") ? Body{parseTested<If>()} : parseElse();
  return finish(statement);
}

const Stmt* Parser::parseFor() {
  auto* loop = start<For>();
  loop->isAsync = accept("async");
  take();
  loop->target = parseTuple(&Parser::parseTarget);
  checkTarget(*loop->target, "assign to");
  expect("in");
  loop->iterable = parseExpressions();
  loop->body = parseBlock();
  loop->otherwise = parseElse();
  return finish(loop);
}

const Stmt* Parser::parseWith() {
  auto* with = start<With>();
  with->isAsync = accept("async");
  take();
  const auto parseItems = [&] {
    with->items.clear();
    Depth depth(*this);
    do {
      depth.increase();
      auto* item = start<WithItem>();
      item->manager = parseExpression();
      if (accept("as")) {
        item->target = parseTarget();
        checkTarget(*item->target, "assign to");
      }
      with->items.push_back(finish(item));
    } while (accept(",") && !at(")"));
    return true;
  };
  if (!speculate([&] { return accept("(") && parseItems() && accept(")") && at(":"); })) parseItems();
  with->body = parseBlock();
  return finish(with);
}

const Stmt* Parser::parseTry() {
  auto* statement = start<Try>();
  const Span keyword = take().span;
  statement->body = parseBlock();
  for (Depth depth(*this); at("except"); depth.increase()) {
    if (!statement->handlers.empty() && !statement->handlers.back()->type) {
      fail(peek().span, "a bare 'except' must be the last one");
    }
    auto* handler = start<Handler>();
    take();
    const bool star = accept("*");
    if (!statement->handlers.empty() && star != statement->catchesGroups) {
      fail(handler->span, "'except' and 'except*' cannot be mixed");
    }
    statement->catchesGroups = star;
    if (star || !at(":")) handler->type = parseExpression();
    if (at(",")) fail(peek().span, "several exception types need parentheses");
    if (handler->type && accept("as")) handler->name = parseName();
    handler->body = parseBlock();
    statement->handlers.push_back(finish(handler));
  }
  if (!statement->handlers.empty()) statement->otherwise = parseElse();
  if (accept("finally")) {
    statement->finally = parseBlock();
  } else if (statement->handlers.empty()) {
    diagnostics_.error(keyword, "this 'try' has no 'except' or 'finally'");
  }
  return finish(statement);
}

const Stmt* Parser::parseDefinition() {
  List<Expr> decorators;
  while (accept("@")) {
    decorators.push_back(parseNamed());
    if (!at(TokenKind::Newline)) expected("the end of the decorator");
    take();
  }
  if (at("class")) {
    auto* definition = start<ClassDef>();
    take();
    definition->decorators = std::move(decorators);
    definition->name = parseName();
    definition->typeParameters = parseTypeParameters();
    if (at("(")) definition->bases = parseArguments();
    const std::string& name = definition->name->id;
    const std::string outer =
        std::exchange(className_, name.substr(std::min(name.find_first_not_of('_'), name.size())));
    definition->body = parseBlock();
    className_ = outer;
    return finish(definition);
  }
  auto* function = start<FunctionDef>();
  function->decorators = std::move(decorators);
  function->isAsync = accept("async");
  expect("def");
  function->name = parseName();
  function->typeParameters = parseTypeParameters();
  expect("(");
  function->parameters = parseParameters(")", true);
  expect(")");
  if (accept("->")) function->returns = parseExpression();
  if (at(":") && !function->returns) applyTypeComments(*function);
  function->body = parseBlock();
  return finish(function);
}

// `# type: (int, float) -> str` after the colon. The types go to the last parameters, so `self` may be left out.
void Parser::applyTypeComments(FunctionDef& function) {
  const auto comment = typeComment(peek().span.end, peek(at(TokenKind::Newline, 1) ? 2 : 1).span.begin);
  const std::size_t arrow = comment ? comment->text().rfind("->") : std::string_view::npos;
  if (!comment || arrow == std::string_view::npos) return;
  const auto split = static_cast<std::uint32_t>(comment->begin + arrow);
  function.returns = parseComment({comment->file, split + 2, comment->end});
  const Expr* given = parseComment({comment->file, comment->begin, split});
  if (!given || given->span.text() == "...") return;
  const auto* tuple = given->as<Display>();
  const List<Expr> types = tuple && tuple->collection == Collection::Tuple ? tuple->items : List<Expr>{given};
  if (types.size() > function.parameters.size() || types.size() + 1 < function.parameters.size()) return;
  for (std::size_t index = 0; index < types.size(); ++index) {
    const Parameter*& slot = function.parameters[function.parameters.size() - types.size() + index];
    auto* annotated = tree_.make<Parameter>(slot->span);
    *annotated = *slot;
    annotated->annotation = types[index]->as<Starred>() ? types[index]->cast<Starred>().value : types[index];
    slot = annotated;
  }
}

List<Parameter> Parser::parseTypeParameters() {
  List<Parameter> parameters;
  if (!accept("[")) return parameters;
  do {
    const Passing passing = accept("**") ? Passing::Keywords : accept("*") ? Passing::Rest : Passing::Either;
    auto* parameter = start<Parameter>();
    parameter->name = parseName()->id;
    parameter->passing = passing;
    if (passing == Passing::Either && accept(":")) parameter->annotation = parseExpression();
    parameters.push_back(parameter);
  } while (accept(",") && !at("]"));
  expect("]");
  return parameters;
}

}  // namespace taper::lang
