// Python's two formatting languages: the specifications of f-strings and `format`, and the `%` operator.
#pragma once

#include <string>
#include <string_view>

#include "runtime/value.h"

namespace taper::rt {

std::string format(const Value& value, std::string_view specification);
std::string formatPercent(std::string_view pattern, const Value& arguments);
std::string formatPercentBytes(std::string_view pattern, const Value& arguments);

}  // namespace taper::rt
