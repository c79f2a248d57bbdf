// The replacement fields of `str.format`.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/dict.h"
#include "runtime/sequences.h"

namespace taper::rt {

std::string formatFields(std::string_view pattern, std::span<const Value> positional, const Dict& named);

// The keywords that a pattern looks up, in order.
Ref<List> fieldNames(std::string_view pattern);

}  // namespace taper::rt
