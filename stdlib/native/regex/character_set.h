// What one position of a pattern accepts. Unicode's classes are kept by name, not as thousands of ranges.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/text/unicode.h"

namespace taper::regex {

// Every code point is of one kind. \w is the first two.
enum Kind : std::uint8_t { kDigit, kLetter, kSpace, kOther, kKindCount };
Kind kindOf(char32_t codePoint);

struct CharacterSet {
  auto operator<=>(const CharacterSet&) const = default;

  // `name` is the letter of \d, \D, \s, \S, \w or \W.
  void addClass(char32_t name, bool asciiOnly);
  void addOtherCases(bool asciiOnly);

  // Sorts and merges the ranges.
  void normalise();

  bool hasKind(unsigned kind) const { return (kinds >> kind & 1U) != 0; }
  bool contains(char32_t codePoint) const;

  std::vector<rt::CodeRange> ranges;
  unsigned kinds = 0;  // One bit per Kind.
  bool isNegated = false;
};

}  // namespace taper::regex
