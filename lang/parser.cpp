#include "lang/parser.h"

#include <utf8proc.h>

#include <cstdlib>

#include "lang/parse.h"

namespace taper::lang {
namespace {

constexpr int kDeepestTree = 3000;

std::string describe(const Token& token) {
  switch (token.kind) {
    case TokenKind::Newline: return "the end of the line";
    case TokenKind::End: return "the end of the file";
    case TokenKind::Indent: return "an indent";
    case TokenKind::Dedent: return "the end of the block";
    case TokenKind::String:
    case TokenKind::FormatStart: return "a string";
    default: return fmt::format("'{}'", token.span.text());
  }
}

// Python compares identifiers in normal form KC.
std::string normalise(std::string_view identifier) {
  std::string text(identifier);
  if (countCodePoints(text) == text.size()) return text;
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> normal(
      utf8proc_NFKC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return normal ? reinterpret_cast<const char*>(normal.get()) : text;
}

}  // namespace

Parser::Parser(Span text, Tree& tree, Diagnostics& diagnostics)
    : tokens_(tokenize(text, diagnostics)), tree_(tree), diagnostics_(diagnostics) {}

Body Parser::parseFile() {
  Body body;
  while (!at(TokenKind::End)) parseStatement(body);
  return body;
}

const Expr* Parser::parseLoneExpression() {
  const Expr* expression = nullptr;
  const bool parsed = speculate([&] {
    if (at(TokenKind::Indent)) take();
    expression = parseExpressions();
    return at(TokenKind::Newline) && (at(TokenKind::End, 1) || at(TokenKind::Dedent, 1));
  });
  return parsed ? expression : nullptr;
}

void Parser::Depth::increase() {
  ++parser_.depth_;
  if (++parser_.deepest_ > kDeepestTree)
    fail(parser_.peek().span,
         fmt::format("this code is nested too deeply; the limit is {} operators or clauses", kDeepestTree));
}

const Token& Parser::take() {
  const Token& token = peek();
  if (token.kind < TokenKind::Newline) lastEnd_ = token.span.end;
  if (token.kind != TokenKind::End) ++at_;
  return token;
}

bool Parser::accept(Symbol symbol) {
  if (!at(symbol)) return false;
  take();
  return true;
}

void Parser::expect(std::string_view symbol) {
  if (!accept(Symbol::of(symbol))) expected(fmt::format("'{}'", symbol));
}

void Parser::expected(std::string_view what) {
  for (std::size_t ahead = 0; !at(TokenKind::Newline, ahead) && !at(TokenKind::End, ahead); ++ahead) {
    if (at(TokenKind::Invalid, ahead)) throw Failure{};
  }
  const bool atLineEnd = at(TokenKind::Newline) && lastEnd_ != 0;
  fail(atLineEnd ? Span{peek().span.file, lastEnd_, lastEnd_} : peek().span,
       fmt::format("expected {}, found {}", what, describe(peek())));
}

void Parser::fail(Span span, std::string message) { throw Failure{Diagnostic{span, std::move(message), {}}}; }

void Parser::report(const Failure& failure) {
  if (failure.diagnostic) diagnostics_.add(*failure.diagnostic);
}

const Name* Parser::parseName() {
  if (!at(TokenKind::Name)) expected("a name");
  auto* name = start<Name>();
  name->id = normalise(take().span.text());
  // In class C, the private name __x means _C__x.
  if (!className_.empty() && name->id.starts_with("__") && !name->id.ends_with("__"))
    name->id.insert(0, "_" + className_);
  return name;
}

const Expr* Parser::parseComment(Span text) { return lang::parseExpression(text, tree_); }

// What follows "# type:" in the space between two tokens.
std::optional<Span> Parser::typeComment(std::uint32_t from, std::uint32_t to) const {
  const SourceFile* file = peek().span.file;
  const std::string_view text = file->text().substr(0, to);
  const std::size_t hash = text.find('#', from);
  const std::size_t key = text.find_first_not_of("# ", hash);
  if (hash == std::string_view::npos || key == std::string_view::npos || !text.substr(key).starts_with("type:"))
    return {};
  const std::size_t begin = std::min(text.find_first_not_of(' ', key + 5), text.size());
  if (text.substr(begin).starts_with("ignore")) return {};
  const std::size_t end = std::min(text.find_first_of("#\n", begin), text.size());
  return Span{file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

bool checkDecoded(const SourceFile& file, Diagnostics& diagnostics) {
  const std::optional<SourceFile::Fault>& fault = file.fault();
  if (fault) diagnostics.add({{&file, fault->offset, fault->offset}, fault->message, {}});
  return !fault;
}

Tree parse(const SourceFile& file, Diagnostics& diagnostics) {
  Tree tree;
  if (checkDecoded(file, diagnostics))
    tree.body = Parser({&file, 0, static_cast<std::uint32_t>(file.text().size())}, tree, diagnostics).parseFile();
  return tree;
}

const Expr* parseExpression(Span text, Tree& owner) {
  Diagnostics ignored;
  return Parser(text, owner, ignored).parseLoneExpression();
}

}  // namespace taper::lang
