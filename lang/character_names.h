// The names in `\N{...}` escapes. The table is LLVM's, which the binary holds anyway.
#pragma once

#include <optional>
#include <string_view>

namespace taper::lang {

// In any letter case.
std::optional<char32_t> characterNamed(std::string_view name);

}  // namespace taper::lang
