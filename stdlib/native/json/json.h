// JSON, read and written as Python's module does. Nesting that is too deep raises RecursionError.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/str.h"

namespace taper::json {

struct ReadOptions {
  bool isStrict = true;  // Refuses control characters in strings.

  // Leaves the work to hooks: an object becomes a tuple of pairs, and a number or NaN the bytes of its spelling.
  bool isRaw = false;
};

// Reads one value from a code point offset, and moves that past it. A mistake raises ValueError(message, position).
rt::Value read(const rt::Str& text, std::int64_t& position, ReadOptions options);

struct WriteOptions {
  std::optional<std::string_view> indent;
  std::string_view itemSeparator;
  std::string_view keySeparator;
  bool skipsKeys = false;
  bool escapesUnicode = true;
  bool allowsNan = true;
  bool sortsKeys = false;
};

// Nothing if the value holds an object that JSON has no form for, whose class is then named in `stranger`.
std::optional<std::string> write(const rt::Value& value, const WriteOptions& options, std::string& stranger);

}  // namespace taper::json
