// Reads a pattern or a replacement template, one character at a time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/value.h"

namespace taper::regex {

// The contents of a str or bytes. Raises TypeError for anything else.
std::string_view contentsOf(const rt::Value& string);

class Scanner {
 public:
  explicit Scanner(const rt::Value& source);

  bool isBinary() const { return isBinary_; }
  bool atEnd() const { return position == text_.size(); }
  bool isNext(std::string_view choices, std::size_t ahead = 0) const;
  bool accept(char c);
  char32_t take() { return text_[position++]; }

  // Up to `limit` characters from among the choices.
  std::string takeRun(std::string_view choices, std::size_t limit = std::string::npos);

  // Also takes the terminator.
  std::string takeName(char terminator, std::string_view what);

  // Each of these follows a backslash. Three octal digits, or a zero, make a character; other digits name a group.
  bool isAtOctalEscape() const;
  char32_t takeOctalEscape();
  static std::optional<char32_t> controlCharacter(char32_t letter);

  // Raises ValueError(message, position), which the module turns into `re.error`.
  [[noreturn]] static void fail(std::string_view message, std::size_t at);

  std::size_t position = 0;

 private:
  std::u32string text_;
  bool isBinary_;
};

inline constexpr std::string_view kDigits = "0123456789";
inline constexpr std::string_view kOctalDigits = "01234567";

}  // namespace taper::regex
