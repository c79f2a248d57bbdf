// The template of `re.sub` and `Match.expand`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stdlib/native/regex/automaton.h"

namespace taper::regex {

class Replacement {
 public:
  Replacement(const rt::Value& source, const Syntax& syntax);

  void appendTo(std::string& out, std::string_view subject, std::span<const Span> groups) const;

 private:
  std::vector<std::string> texts_{""};  // Before each group, and after the last.
  std::vector<std::size_t> groups_;
};

}  // namespace taper::regex
