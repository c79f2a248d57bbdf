// The properties of a code point, as Python's str methods understand them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace taper::rt {

inline constexpr char32_t kLastCodePoint = 0x10FFFF;

struct CodeRange {
  auto operator<=>(const CodeRange&) const = default;

  char32_t first;
  char32_t last;
};

constexpr bool isSurrogate(char32_t codePoint) { return codePoint >= 0xD800 && codePoint <= 0xDFFF; }
constexpr bool isHighSurrogate(char32_t codePoint) { return codePoint >= 0xD800 && codePoint < 0xDC00; }
constexpr bool isLowSurrogate(char32_t codePoint) { return codePoint >= 0xDC00 && codePoint <= 0xDFFF; }
constexpr char32_t highSurrogate(char32_t codePoint) { return 0xD7C0 + (codePoint >> 10U); }
constexpr char32_t lowSurrogate(char32_t codePoint) { return 0xDC00 + (codePoint & 0x3FFU); }
constexpr char32_t joinSurrogates(char32_t high, char32_t low) { return ((high - 0xD7C0) << 10U) + (low - 0xDC00); }

// From 0 to 15, or -1.
constexpr int hexDigitValue(char32_t digit) {
  if (digit >= '0' && digit <= '9') return static_cast<int>(digit - '0');
  return (digit | 0x20U) >= 'a' && (digit | 0x20U) <= 'f' ? static_cast<int>((digit | 0x20U) - 'a' + 10) : -1;
}

bool isAlpha(char32_t codePoint);
bool isDecimal(char32_t codePoint);
bool isDigit(char32_t codePoint);
bool isNumeric(char32_t codePoint);
bool isAlphanumeric(char32_t codePoint);
bool isPrintable(char32_t codePoint);
bool isLowercase(char32_t codePoint);
bool isUppercase(char32_t codePoint);
bool isTitlecase(char32_t codePoint);
bool isCased(char32_t codePoint);
bool isCaseIgnorable(char32_t codePoint);
bool isIdentifier(std::string_view text);

std::optional<double> numericValue(char32_t codePoint);
std::string_view eastAsianWidth(char32_t codePoint);

// These keep to one code point.
char32_t simpleLowercase(char32_t codePoint);
char32_t simpleUppercase(char32_t codePoint);

// These may append up to three.
void appendUppercase(std::string& text, char32_t codePoint);
void appendTitlecase(std::string& text, char32_t codePoint);
void appendFolded(std::string& text, char32_t codePoint);

// "\xe9", "\u20ac" or "\U0001f642".
std::string escapeCodePoint(char32_t codePoint);

}  // namespace taper::rt
