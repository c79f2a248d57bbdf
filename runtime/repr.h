// `repr`, `str` and `ascii` of any value.
#pragma once

#include <string>
#include <string_view>

#include "runtime/value.h"

namespace taper::rt {

std::string repr(const Value& value);
std::string str(const Value& value);
std::string ascii(const Value& value);

// Without the `__repr__` of the value's own class.
std::string reprAsBuiltin(const Value& value);

// The shortest text that reads back as the same float.
std::string reprFloat(double value);

// A string literal for the text.
std::string quote(std::string_view text);

}  // namespace taper::rt
