// A pattern as RE2 runs it. This is the only file that knows RE2.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "stdlib/native/regex/alphabet.h"

namespace re2 {
class RE2;
}

namespace taper::regex {

enum class Anchoring : std::uint8_t { None, Start, Both };

// In code points, and in the bytes of the subject. A group that took no part starts at -1.
struct Span {
  std::int64_t start = -1;
  std::int64_t end = -1;
  std::size_t firstByte = 0;
  std::size_t endByte = 0;
};

class Automaton {
 public:
  // With no alphabet, it reads ASCII or bytes as they are. Only one made to search may be run without anchoring.
  Automaton(const Syntax& syntax, const Node& root, const Alphabet* alphabet, bool searches);
  ~Automaton();

  // Sets the start and end of each group, the whole match being the first.
  bool match(std::string_view codes, std::int64_t start, Anchoring anchoring, std::span<Span> groups) const;

 private:
  std::unique_ptr<re2::RE2> engine_;
  std::vector<std::size_t> groupOfCapture_;  // Rewriting may have made several captures of one group.
  std::size_t width_;
  bool skipsCodes_;
};

}  // namespace taper::regex
