// RE2 knows only ASCII words, and has no `$` that allows a final newline. So it is not given the subject itself, but
// one code for each character. Characters that the pattern cannot tell apart share a code, a word character's code
// is an ASCII word character, and only a newline at which `$` may match is written as one. This also keeps \w small,
// and makes RE2's offsets count code points.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "stdlib/native/regex/syntax.h"

namespace taper::regex {

// A class of bytes, as RE2 spells it.
std::string spellBytes(const std::array<bool, 256>& members);

class Alphabet {
 public:
  // For a pattern with too many classes for one byte, a code is a two-byte number between two bytes that anchors see.
  static constexpr std::size_t kWide = 4;

  explicit Alphabet(const Syntax& syntax);

  std::size_t width() const { return width_; }
  void encode(std::string_view subject, bool isUtf8, std::string& codes) const;
  std::string spell(const CharacterSet& set) const;

  // What a newline's code starts and ends with. If it is not "\n", then "\n" may stand in its place.
  char newlineEdge() const { return edges_[ofSmall_['\n']]; }

 private:
  // A cell is the code points of one kind in one interval.
  std::size_t intervalOf(char32_t codePoint) const;
  std::size_t cellOf(char32_t codePoint) const { return intervalOf(codePoint) * kKindCount + kindOf(codePoint); }
  std::vector<std::size_t> cellsListedIn(const CharacterSet& set) const;
  std::vector<bool> classesIn(const CharacterSet& set) const;
  void divide(const std::vector<CharacterSet>& sets);
  void assignCodes(const Syntax& syntax);

  std::vector<char32_t> starts_;  // Of the intervals.
  std::vector<std::size_t> ofCell_;
  std::array<std::size_t, 256> ofSmall_{};
  std::string edges_;  // By class. The whole code, unless codes are wide.
  std::size_t width_ = 1;
};

}  // namespace taper::regex
