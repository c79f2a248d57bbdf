// A parsed pattern. The flags have been applied, so nothing later needs to know of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/value.h"
#include "stdlib/native/regex/character_set.h"

namespace taper::regex {

struct Node {
  enum class Form : std::uint8_t { Sequence, Choice, Set, Anchor, Group, Repeat };
  static constexpr std::int64_t kUnbounded = INT64_MAX;

  Form form = Form::Sequence;
  std::vector<Node> children;
  std::size_t index = 0;    // Of a set, or a group's number.
  std::string_view anchor;  // As RE2 spells it.
  std::int64_t least = 0;
  std::int64_t most = 0;
  bool isLazy = false;
};

struct Syntax {
  std::size_t groupCount() const { return groupNames.size() - 1; }

  Node root;
  std::vector<CharacterSet> sets;
  std::vector<std::string> groupNames{""};  // By number. Empty for a group that has none.
  std::vector<std::size_t> closingOrder;    // The groups, by their right parentheses.
  std::optional<std::size_t> wordSet;       // What \b counts as a word character, if it is used.
  bool endsBeforeFinalNewline = false;      // It has a `$` that is not MULTILINE.
  bool isBinary = false;
  unsigned flags = 0;
};

Syntax parse(const rt::Value& pattern, unsigned flags);

}  // namespace taper::regex
