// Python treats an empty match specially: it ends a loop, and another may not follow it at the same place.
// RE2 does neither, so patterns are rewritten into parts that always consume something and parts that never do.
#pragma once

#include <optional>

#include "stdlib/native/regex/syntax.h"

namespace taper::regex {

// The pattern without its empty matches, or nothing if it already prefers all others to those.
std::optional<Node> withoutEmptyMatches(const Node& node);

// For a greedy, unbounded repeat of something that may be empty: the same, with no loop whose body may be.
std::optional<Node> withoutEmptyIterations(const Node& repeat);

}  // namespace taper::regex
