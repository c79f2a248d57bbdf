// Python 3.12's tokens. As in PEP 701, an f-string is a start, an end, and text and ordinary tokens between them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lang/diagnostic.h"

namespace taper::lang {

// A keyword, operator or other word of at most eight bytes, packed so that comparing two is one instruction.
class Symbol {
 public:
  constexpr Symbol() = default;
  consteval Symbol(const char* text) : bits_(of(text).bits_) {}

  static constexpr Symbol of(std::string_view text) {
    Symbol symbol;
    if (text.size() > 8) return symbol;
    for (const char c : text) symbol.bits_ = symbol.bits_ << 8U | static_cast<unsigned char>(c);
    return symbol;
  }

  constexpr bool operator==(const Symbol&) const = default;

 private:
  std::uint64_t bits_ = 0;
};

enum class TokenKind : std::uint8_t {
  Name,
  Keyword,
  Operator,
  Number,
  String,       // With its prefix and quotes.
  FormatStart,  // The prefix and opening quotes of an f-string.
  FormatText,   // Escapes and doubled braces are not yet decoded.
  FormatEnd,
  Newline,
  Indent,
  Dedent,
  End,
  Invalid,  // Already reported.
};

struct Token {
  Span span;
  Symbol symbol;  // Of a name, keyword or operator.
  TokenKind kind = TokenKind::End;
};

std::span<const std::string_view> keywords();

// The last token is End, and every Indent has its Dedent.
std::vector<Token> tokenize(Span text, Diagnostics& diagnostics);

}  // namespace taper::lang
