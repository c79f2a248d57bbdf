// Where a program's text is, and how eagerly to compile it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace taper {

struct Source {
  std::string path;
  std::vector<std::string> importPaths;  // Searched after the file's own folder.
  std::optional<std::string> text;       // If given, the file is not read.
};

enum class Jit : std::uint8_t {
  Off,       // Only interpret.
  Auto,      // Compile what turns out to be hot, in the background.
  Eager,     // Compile each region when it is first reached. For tests.
  Blocking,  // As Auto, but wait for each kernel. Results then repeat to the last bit.
};

}  // namespace taper
