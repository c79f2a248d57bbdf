// The letter case of whole strings.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace taper::rt {

enum class Casing : std::uint8_t { Lower, Upper, Folded, Swapped, Title, Capitalized };

std::string recase(std::string_view text, Casing casing);

// Changes only ASCII letters, as the methods of bytes do.
std::string recaseAscii(std::string_view text, Casing casing);

// For Lower, Upper and Title: whether the text has cased letters, and all of them are so.
bool hasCasing(std::string_view text, Casing casing);

}  // namespace taper::rt
