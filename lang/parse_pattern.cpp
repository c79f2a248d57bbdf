#include <algorithm>

#include "lang/parser.h"

namespace taper::lang {

// `match` is a keyword only where a subject, a colon and an indented `case` follow. Null elsewhere.
const Stmt* Parser::parseMatch() {
  auto* match = start<Match>();
  const bool isMatch = speculate([&] {
    take();
    match->subject = parseTuple(&Parser::parseStarredOrNamed);
    return accept(":") && take().kind == TokenKind::Newline && take().kind == TokenKind::Indent;
  });
  if (!isMatch) return nullptr;
  while (!at(TokenKind::Dedent) && !at(TokenKind::End)) {
    try {
      auto* arm = start<Case>();
      expect("case");
      arm->pattern = parsePatterns();
      if (accept("if")) arm->guard = parseNamed();
      arm->body = parseBlock();
      match->cases.push_back(finish(arm));
    } catch (const Failure& failure) {
      report(failure);
      recover();
    }
  }
  take();
  return finish(match);
}

const Pattern* Parser::parsePatterns() {
  auto* sequence = start<Pattern>();
  const Pattern* first = parsePattern();
  if (!at(",") && first->form != PatternKind::Star) return first;
  sequence->form = PatternKind::Sequence;
  sequence->parts = {first};
  while (accept(",") && !at(":") && !at("if") && !at(")")) sequence->parts.push_back(parsePattern());
  checkStars(*finish(sequence));
  return sequence;
}

const Pattern* Parser::parsePattern() {
  Depth depth(*this);
  depth.increase();
  const Span begin = peek().span;
  const auto wrap = [&](PatternKind form, List<Pattern> parts) {
    auto* outer = tree_.make<Pattern>(begin);
    outer->form = form;
    outer->parts = std::move(parts);
    return outer;
  };
  if (accept("*")) {
    Pattern* star = wrap(PatternKind::Star, {});
    star->name = parseCaptureName();
    return finish(star);
  }
  const Pattern* pattern = parseClosedPattern();
  if (at("|")) {
    Pattern* choice = wrap(PatternKind::Or, {pattern});
    while (accept("|")) choice->parts.push_back(parseClosedPattern());
    pattern = finish(choice);
  }
  if (!accept("as")) return pattern;
  Pattern* capture = wrap(PatternKind::Capture, {pattern});
  capture->name = parseName();
  return finish(capture);
}

const Name* Parser::parseCaptureName() { return accept("_") ? nullptr : parseName(); }

const Pattern* Parser::parseClosedPattern() {
  if (at("(") && !at(")", 1)) {
    take();
    const Pattern* inner = parsePatterns();
    expect(")");
    return inner;
  }
  auto* pattern = start<Pattern>();
  if (at("(") || at("[")) {
    pattern->form = PatternKind::Sequence;
    parsePatternParts(*pattern, at("(") ? ")" : "]");
  } else if (at("{")) {
    pattern->form = PatternKind::Mapping;
    parsePatternParts(*pattern, "}");
  } else if (at(TokenKind::Name) && !at(".", 1) && !at("(", 1)) {
    pattern->form = PatternKind::Capture;
    pattern->name = parseCaptureName();
  } else {
    const bool named = at(TokenKind::Name);
    pattern->value = parsePatternValue();
    if (named && at("(")) {
      pattern->form = PatternKind::Class;
      parsePatternParts(*pattern, ")");
    }
  }
  return finish(pattern);
}

// A dotted name, a literal, or a complex number written as a sum.
const Expr* Parser::parsePatternValue() {
  const Span begin = peek().span;
  if (at(TokenKind::Name)) {
    const Expr* value = parseName();
    for (Depth depth(*this); accept("."); depth.increase()) {
      auto* attribute = tree_.make<Attribute>(begin);
      attribute->object = value;
      attribute->name = parseName()->id;
      value = finish(attribute);
    }
    return value;
  }
  if (at(TokenKind::String) || at("None") || at("True") || at("False")) return parseAtom();
  const bool negated = accept("-");
  if (!at(TokenKind::Number)) expected("a pattern");
  const Expr* real = parseNumber(negated, begin);
  if ((!at("+") && !at("-")) || !at(TokenKind::Number, 1)) return real;
  auto* sum = tree_.make<Binary>(begin);
  sum->op = take().symbol == "+" ? BinaryOp::Add : BinaryOp::Subtract;
  sum->left = real;
  sum->right = parseNumber(false, peek().span);
  return finish(sum);
}

void Parser::parsePatternParts(Pattern& pattern, std::string_view closing) {
  take();
  const bool mapping = pattern.form == PatternKind::Mapping;
  while (!at(Symbol::of(closing)) && !pattern.name) {
    if (mapping && accept("**")) {
      pattern.name = parseName();
    } else if (mapping || (pattern.form == PatternKind::Class && at("=", 1))) {
      auto* keyed = start<Pattern>();
      keyed->form = PatternKind::Keyed;
      keyed->value = mapping ? parsePatternValue() : parseName();
      expect(mapping ? ":" : "=");
      keyed->parts = {parsePattern()};
      pattern.parts.push_back(finish(keyed));
    } else if (!pattern.parts.empty() && pattern.parts.back()->form == PatternKind::Keyed) {
      fail(peek().span, "a positional pattern cannot follow a keyword pattern");
    } else {
      pattern.parts.push_back(parsePattern());
    }
    if (!accept(",")) break;
  }
  expect(closing);
  checkStars(pattern);
}

void Parser::checkStars(const Pattern& sequence) {
  if (std::ranges::count(sequence.parts, PatternKind::Star, &Pattern::form) > 1) {
    fail(sequence.span, "only one pattern of a sequence may be starred");
  }
}

}  // namespace taper::lang
