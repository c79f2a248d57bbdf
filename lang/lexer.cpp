#include "lang/lexer.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace taper::lang {
namespace {

constexpr std::size_t kDeepestBrackets = 200;
constexpr std::size_t kDeepestIndent = 100;

constexpr auto kKeywordTexts = std::to_array<std::string_view>(
    {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
     "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
     "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
     "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});

constexpr auto kKeywords = [] {
  std::array<Symbol, kKeywordTexts.size()> symbols;
  std::ranges::transform(kKeywordTexts, symbols.begin(), Symbol::of);
  return symbols;
}();

// A line that starts with one of these cannot be inside brackets, so that is where an unclosed one is given up.
constexpr auto kStatementStarts = std::to_array<Symbol>({"def", "class", "return", "import", "while", "try", "raise",
                                                         "with", "del", "pass", "break", "continue", "assert"});

constexpr auto kOperators = std::to_array<Symbol>(
    {"(",  ")",  ",",  ".",  ":",  "=",  "[",  "]",  "{",  "}",  "+",  "-",   "*",   "/",   "%",   "@",
     "&",  "|",  "^",  "~",  "<",  ">",  ";",  "!",  "->", "==", "!=", "<=",  ">=",  ":=",  "**",  "//",
     "<<", ">>", "+=", "-=", "*=", "/=", "%=", "@=", "&=", "|=", "^=", "**=", "//=", "<<=", ">>=", "..."});

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isAsciiWord(char c) { return isDigit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }
bool contains(std::span<const Symbol> symbols, Symbol symbol) {
  return std::ranges::find(symbols, symbol) != symbols.end();
}

bool isIdentifierCharacter(utf8proc_int32_t character, bool first) {
  const utf8proc_category_t category = utf8proc_category(character);
  if ((category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) || category == UTF8PROC_CATEGORY_NL) {
    return true;
  }
  return !first && (category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
                    category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_PC || character == 0xB7);
}

bool isStringPrefix(std::string_view word) {
  if (word.size() > 2) return false;
  std::string lower;
  for (const char c : word) lower += static_cast<char>(c | 0x20);
  std::ranges::sort(lower);
  return lower == "r" || lower == "b" || lower == "f" || lower == "u" || lower == "br" || lower == "fr";
}

class Lexer {
 public:
  Lexer(Span span, Diagnostics& diagnostics)
      : file_(span.file), text_(span.file->text().substr(0, span.end)), at_(span.begin), diagnostics_(diagnostics) {}

  std::vector<Token> run() {
    readIndentation();
    while (at_ < text_.size() || inFormatText()) {
      if (inFormatText()) {
        readFormatText();
      } else {
        readToken();
      }
    }
    abandonBrackets();
    endLine();
    for (; indents_.size() > 1; indents_.pop_back()) add(TokenKind::Dedent, at_);
    add(TokenKind::End, at_);
    return std::move(tokens_);
  }

 private:
  // Columns with a tab as eight and as one. Both must agree, or the meaning would depend on the editor.
  struct Indent {
    std::size_t wide = 0;
    std::size_t narrow = 0;
  };

  enum class Mode : std::uint8_t { Bracket, Text, Field, Specification };
  struct Nesting {
    Mode mode;
    std::size_t start;
    std::string_view quote;  // Of the enclosing f-string.
    bool raw = false;
    std::size_t firstToken = 0;  // Of those inside it.
  };

  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool lookingAt(std::string_view text) const { return text_.substr(at_).starts_with(text); }
  bool inMode(Mode mode) const { return !nesting_.empty() && nesting_.back().mode == mode; }
  bool inFormatText() const { return inMode(Mode::Text) || inMode(Mode::Specification); }

  Span span(std::size_t begin, std::size_t end) const {
    return {file_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }

  void add(TokenKind kind, std::size_t start) {
    const Symbol symbol = kind <= TokenKind::Operator ? Symbol::of(text_.substr(start, at_ - start)) : Symbol();
    tokens_.push_back({span(start, at_), symbol, kind});
  }

  void invalid(Span place, std::string message) {
    diagnostics_.add({place, std::move(message), {}});
    tokens_.push_back({place, {}, TokenKind::Invalid});
  }

  void endLine() {
    if (!tokens_.empty() && tokens_.back().kind != TokenKind::Newline) add(TokenKind::Newline, at_);
  }

  void skipToLineEnd() { at_ = std::min(text_.find('\n', at_), text_.size()); }

  void readIndentation() {
    Indent indent;
    std::size_t lineStart = at_;
    for (; at_ < text_.size(); ++at_) {
      if (peek() == '#') skipToLineEnd();
      if (peek() == ' ' || peek() == '\t') {
        indent = {peek() == ' ' ? indent.wide + 1 : (indent.wide / 8 + 1) * 8, indent.narrow + 1};
      } else if (peek() == '\n' || peek() == '\f') {
        indent = {};
        lineStart = at_ + 1;
      } else {
        break;
      }
    }
    if (at_ < text_.size()) changeIndentation(indent, lineStart);
  }

  void changeIndentation(Indent indent, std::size_t lineStart) {
    bool consistent = true;
    if (indent.wide > indents_.back().wide) {
      if (indents_.size() > kDeepestIndent)
        return giveUp(fmt::format("too many levels of indentation; the limit is {}", kDeepestIndent));
      consistent = indent.narrow > indents_.back().narrow;
      indents_.push_back(indent);
      add(TokenKind::Indent, lineStart);
    } else {
      for (; indents_.size() > 1 && indent.wide <= indents_[indents_.size() - 2].wide; indents_.pop_back()) {
        add(TokenKind::Dedent, at_);
      }
      if (indent.wide != indents_.back().wide) {
        indents_.back() = indent;
        return invalid(span(at_, at_ + 1), "unindent does not match any outer indentation level");
      }
      consistent = indent.narrow == indents_.back().narrow;
    }
    if (!consistent) invalid(span(lineStart, at_), "inconsistent use of tabs and spaces in indentation");
  }

  void giveUp(std::string message) {
    invalid(span(at_, at_ + 1), std::move(message));
    nesting_.clear();
    at_ = text_.size();
  }

  void readToken() {
    const std::size_t start = at_;
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\f') {
      ++at_;
    } else if (c == '#') {
      skipToLineEnd();
    } else if (c == '\n') {
      readLineEnd();
    } else if (c == '\\') {
      const bool joins = peek(1) == '\n' && at_ + 2 < text_.size();
      at_ += joins ? 2 : 1;
      if (!joins) invalid(span(start, at_), "a line continuation must end its line, and another line must follow");
    } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
      readNumber();
    } else if (c == '"' || c == '\'') {
      readString(start);
    } else if (isAsciiWord(c) || (c & 0x80) != 0) {
      readWord();
    } else {
      readOperator();
    }
  }

  void readLineEnd() {
    if (!nesting_.empty()) {
      const std::size_t first = std::min(text_.find_first_not_of(" \t", at_ + 1), text_.size());
      std::size_t last = first;
      while (last < text_.size() && isAsciiWord(text_[last])) ++last;
      if (contains(kStatementStarts, Symbol::of(text_.substr(first, last - first)))) abandonBrackets();
    }
    if (nesting_.empty()) endLine();
    ++at_;
    if (nesting_.empty()) readIndentation();
  }

  // What follows an unclosed bracket is dropped: errors in it would only be echoes.
  void abandonBrackets() {
    if (nesting_.empty()) return;
    const std::size_t start = nesting_.back().start;
    const auto first = tokens_.begin() + static_cast<std::ptrdiff_t>(nesting_.back().firstToken);
    nesting_.clear();
    const bool explained =
        std::any_of(first, tokens_.end(), [](const Token& t) { return t.kind == TokenKind::Invalid; });
    tokens_.erase(first, tokens_.end());
    if (explained) return tokens_.push_back({span(start, start + 1), {}, TokenKind::Invalid});
    invalid(span(start, start + 1), fmt::format("'{}' was never closed", text_[start]));
  }

  void readWord() {
    const std::size_t start = at_;
    while (true) {
      while (isAsciiWord(peek())) ++at_;
      if ((peek() & 0x80) == 0) break;
      utf8proc_int32_t character = 0;
      const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text_[at_]), -1, &character);
      const bool fits = isIdentifierCharacter(character, at_ == start);
      if (!fits && at_ != start) break;
      at_ += length;
      if (!fits) {
        return invalid(span(start, at_),
                       fmt::format("invalid character '{}' (U+{:04X})", text_.substr(start, length), character));
      }
    }
    const std::string_view word = text_.substr(start, at_ - start);
    if ((peek() == '"' || peek() == '\'') && isStringPrefix(word)) return readString(start);
    add(contains(kKeywords, Symbol::of(word)) ? TokenKind::Keyword : TokenKind::Name, start);
  }

  bool readDigits(std::string_view digits) {
    const auto atDigit = [&](std::size_t ahead) {
      return peek(ahead) != '\0' && digits.find(peek(ahead)) != digits.npos;
    };
    const std::size_t start = at_;
    while (atDigit(0) || (peek() == '_' && at_ > start && atDigit(1))) ++at_;
    return at_ > start;
  }

  void readNumber() {
    constexpr std::string_view kDecimal = "0123456789";
    const std::size_t start = at_;
    const int base = peek() == '0' ? peek(1) | 0x20 : 0;
    bool valid = true;
    if (base == 'x' || base == 'o' || base == 'b') {
      at_ += peek(2) == '_' ? 3 : 2;
      valid = readDigits(base == 'x' ? "0123456789abcdefABCDEF" : base == 'o' ? "01234567" : "01");
    } else {
      readDigits(kDecimal);
      const std::size_t integerEnd = at_;
      if (peek() == '.') {
        ++at_;
        readDigits(kDecimal);
      }
      const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
      if ((peek() | 0x20) == 'e' && isDigit(peek(1 + sign))) {
        at_ += 1 + sign;
        readDigits(kDecimal);
      }
      if ((peek() | 0x20) == 'j') ++at_;
      if (at_ == integerEnd && text_[start] == '0' && text_.find_first_not_of("0_", start) < at_) {
        return invalid(span(start, at_), "leading zeros are not allowed in an integer; use 0o for octal");
      }
    }
    // Python lets these keywords touch a number, as in `1if x else 2`.
    const bool keywordFollows = std::ranges::any_of(std::array{"and", "else", "for", "if", "in", "is", "not", "or"},
                                                    [&](const char* word) { return lookingAt(word); });
    if (valid && (!isAsciiWord(peek()) || keywordFollows)) return add(TokenKind::Number, start);
    while (isAsciiWord(peek())) ++at_;
    invalid(span(start, at_), fmt::format("invalid number '{}'", text_.substr(start, at_ - start)));
  }

  void readString(std::size_t start) {
    const std::string_view prefix = text_.substr(start, at_ - start);
    const std::string_view quote = text_.substr(at_, peek(1) == peek() && peek(2) == peek() ? 3 : 1);
    at_ += quote.size();
    if (prefix.find_first_of("fF") != std::string_view::npos) {
      add(TokenKind::FormatStart, start);
      return push({Mode::Text, start, quote, prefix.size() == 2});
    }
    const std::size_t opened = at_;
    while (!lookingAt(quote)) {
      if (at_ >= text_.size() || (peek() == '\n' && quote.size() == 1)) {
        invalid(span(start, quote.size() == 1 ? at_ : opened), "unterminated string literal");
        return nesting_.clear();
      }
      at_ = std::min(at_ + (peek() == '\\' ? 2 : 1), text_.size());
    }
    at_ += quote.size();
    add(TokenKind::String, start);
  }

  void push(Nesting nesting) {
    if (nesting_.size() >= kDeepestBrackets)
      return giveUp(fmt::format("too many nested brackets; the limit is {}", kDeepestBrackets));
    nesting.firstToken = tokens_.size();
    nesting_.push_back(nesting);
  }

  void skipFormatText(const Nesting& string) {
    while (at_ < text_.size() && !lookingAt(string.quote) && (peek() != '\n' || string.quote.size() == 3)) {
      if (!string.raw && lookingAt("\\N{")) {
        at_ = std::min(text_.find_first_of("}\n", at_), text_.size() - 1) + 1;
      } else if (peek() == '\\' && peek(1) != '{' && peek(1) != '}') {
        at_ = std::min(at_ + 2, text_.size());
      } else if (peek() != '{' && peek() != '}') {
        ++at_;
      } else if (string.mode == Mode::Text && peek(1) == peek()) {
        at_ += 2;
      } else {
        break;
      }
    }
  }

  void readFormatText() {
    const Nesting string = nesting_.back();
    const std::size_t start = at_;
    skipFormatText(string);
    if (at_ > start) add(TokenKind::FormatText, start);

    const std::size_t end = at_;
    if (peek() == '{') {
      ++at_;
      add(TokenKind::Operator, end);
      push({Mode::Field, end, string.quote, string.raw});
    } else if (peek() == '}') {
      ++at_;
      if (string.mode == Mode::Text) return invalid(span(end, at_), "a single '}' is not allowed in an f-string");
      add(TokenKind::Operator, end);
      nesting_.pop_back();
    } else if (string.mode == Mode::Text && lookingAt(string.quote)) {
      at_ += string.quote.size();
      add(TokenKind::FormatEnd, end);
      nesting_.pop_back();
    } else if (string.mode == Mode::Specification && peek() == '\n') {
      nesting_.back().mode = Mode::Field;
    } else {
      invalid(span(string.start, at_), string.mode == Mode::Text ? "unterminated f-string" : "'{' was never closed");
      nesting_.clear();
      skipToLineEnd();
    }
  }

  void readOperator() {
    const std::size_t start = at_;
    const char c = peek();
    if (c == ':' && inMode(Mode::Field)) {
      ++at_;
      nesting_.back().mode = Mode::Specification;
      return add(TokenKind::Operator, start);
    }
    std::size_t length = std::min<std::size_t>(3, text_.size() - at_);
    while (length > 0 && !contains(kOperators, Symbol::of(text_.substr(at_, length)))) --length;
    at_ += std::max<std::size_t>(length, 1);
    if (length == 0) {
      return invalid(span(start, at_), c < ' ' || c == 0x7F
                                           ? fmt::format("invalid character U+{:04X}", static_cast<int>(c))
                                           : fmt::format("invalid character '{}'", c));
    }
    if (c == ')' || c == ']' || c == '}') return closeBracket(start);
    add(TokenKind::Operator, start);
    if (c == '(' || c == '[' || c == '{') push({Mode::Bracket, start, {}});
  }

  void closeBracket(std::size_t start) {
    const char closing = text_[start];
    if (nesting_.empty()) return invalid(span(start, at_), fmt::format("unmatched '{}'", closing));
    const char opening = text_[nesting_.back().start];
    nesting_.pop_back();
    if (closing == (opening == '(' ? ')' : opening + 2)) return add(TokenKind::Operator, start);
    invalid(span(start, at_), fmt::format("closing '{}' does not match opening '{}'", closing, opening));
  }

  const SourceFile* file_;
  std::string_view text_;
  std::size_t at_;
  Diagnostics& diagnostics_;
  std::vector<Token> tokens_;
  std::vector<Indent> indents_{Indent{}};
  std::vector<Nesting> nesting_;
};

}  // namespace

std::span<const std::string_view> keywords() { return kKeywordTexts; }

std::vector<Token> tokenize(Span text, Diagnostics& diagnostics) { return Lexer(text, diagnostics).run(); }

}  // namespace taper::lang
