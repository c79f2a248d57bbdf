// The recursive-descent parser's state, shared by the parse_*.cpp files. Use lang/parse.h from outside.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "lang/ast.h"
#include "lang/lexer.h"

namespace taper::lang {

class Parser {
 public:
  Parser(Span text, Tree& tree, Diagnostics& diagnostics);

  Body parseFile();
  const Expr* parseLoneExpression();

 private:
  // Thrown to abandon a statement. It has no message when the lexer has already reported the cause.
  struct Failure {
    std::optional<Diagnostic> diagnostic;
  };

  // Bounds the depth of the tree, so that no later stage can overflow its stack. `increase` deepens what is parsed next
  // and what has been since the scope began, because a chain such as `a + b + c` grows above its first operand.
  class Depth {
   public:
    explicit Depth(Parser& parser)
        : parser_(parser), outer_(parser.depth_), outerDeepest_(std::exchange(parser.deepest_, parser.depth_)) {}
    Depth(const Depth&) = delete;
    Depth& operator=(const Depth&) = delete;
    ~Depth() {
      parser_.depth_ = outer_;
      parser_.deepest_ = std::max(parser_.deepest_, outerDeepest_);
    }
    void increase();

   private:
    Parser& parser_;
    int outer_;
    int outerDeepest_;
  };

  // parser.cpp
  const Token& peek(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
  bool at(Symbol symbol, std::size_t ahead = 0) const { return peek(ahead).symbol == symbol; }
  bool at(TokenKind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  const Token& take();
  bool accept(Symbol symbol);
  void expect(std::string_view symbol);
  [[noreturn]] void expected(std::string_view what);
  [[noreturn]] static void fail(Span span, std::string message);
  void report(const Failure& failure);
  const Name* parseName();
  const Expr* parseComment(Span text);
  std::optional<Span> typeComment(std::uint32_t from, std::uint32_t to) const;

  template <typename T>
  T* start() {
    return tree_.make<T>(peek().span);
  }

  template <typename T>
  T* finish(T* node) {
    node->span.end = std::max(node->span.begin, lastEnd_);
    return node;
  }

  // Tries one reading of what follows. If `attempt` fails or returns false, nothing is consumed.
  template <typename Attempt>
  bool speculate(Attempt&& attempt) {
    const std::size_t position = at_;
    try {
      if (attempt()) return true;
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the other reading reports the error.
    }
    at_ = position;
    return false;
  }

  // parse_expression.cpp
  bool atExpression() const;
  const Expr* parseExpressions();
  const Expr* parseExpressionsOrYield();
  const Expr* parseTuple(const Expr* (Parser::*parseItem)());
  const Expr* parseStarredOrNamed();
  const Expr* parseStarredOrPlain();
  const Expr* parseNamed();
  const Expr* parseExpression();
  const Expr* parseLogical(bool isAnd);
  const Expr* parseNegation();
  const Expr* parseComparison();
  const Expr* parseBinary(int lowestPrecedence = 1);
  const Expr* parseUnary();
  const Expr* parsePower();
  const Expr* parsePrimary();
  const Expr* parseAtom();
  const Expr* parseBrackets(Collection collection, std::string_view closing);
  const Expr* parseEntryOrElement();
  const Expr* parseComprehension(Span begin, Collection collection, const Expr* element);
  const Expr* parseIndex();
  const Expr* parseTarget();
  List<Argument> parseArguments();
  List<Parameter> parseParameters(Symbol closing, bool annotated);
  static void checkTarget(const Expr& target, std::string_view action);

  // parse_literal.cpp
  const Expr* parseNumber(bool negated, Span begin);
  const Expr* parseStrings();
  void parseFormatParts(FormatString& string, bool raw);
  void parseFormatField(FormatString& string, bool raw);
  void addText(FormatString& string, Span span, std::string text);

  // parse_statement.cpp
  void parseStatement(Body& body);
  void recover();
  Body parseBlock();
  Body parseElse();
  void parseSimpleStatements(Body& body);
  const Stmt* parseSimpleStatement();
  const Stmt* parseAssignment();
  const Stmt* parseImport();
  std::string parseDottedName();
  const Stmt* parseCompoundStatement();
  template <typename T>
  const Stmt* parseTested();
  const Stmt* parseFor();
  const Stmt* parseWith();
  const Stmt* parseTry();
  const Stmt* parseDefinition();
  void applyTypeComments(FunctionDef& function);
  List<Parameter> parseTypeParameters();

  // parse_pattern.cpp
  const Stmt* parseMatch();
  const Pattern* parsePatterns();
  const Pattern* parsePattern();
  const Pattern* parseClosedPattern();
  const Expr* parsePatternValue();
  void parsePatternParts(Pattern& pattern, std::string_view closing);
  const Name* parseCaptureName();
  static void checkStars(const Pattern& sequence);

  std::vector<Token> tokens_;
  Tree& tree_;
  Diagnostics& diagnostics_;
  std::size_t at_ = 0;
  std::uint32_t lastEnd_ = 0;
  int depth_ = 0;
  int deepest_ = 0;        // Within the innermost Depth.
  std::string className_;  // Of the innermost class being parsed, without its leading underscores.
};

}  // namespace taper::lang
