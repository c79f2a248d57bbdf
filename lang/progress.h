// How far typed input has got, for a prompt to tell whether to read another line.
#pragma once

#include <cstdint>
#include <string_view>

namespace taper::lang {

enum class Progress : std::uint8_t {
  Complete,    // Or wrong in a way that more lines cannot mend.
  InsideLine,  // A bracket or a long string is open, or the last line ends in a backslash.
  InsideBlock,
};

Progress progressOf(std::string_view text);

// Whether a line starts a new statement at the left margin, and so ends the block in `text`.
bool endsBlock(std::string_view text, std::string_view line);

// The operand that a line ends in, such as `words[0].upp` in `print(1 + words[0].upp`. It may be empty.
std::string_view lastOperand(std::string_view line);

}  // namespace taper::lang
