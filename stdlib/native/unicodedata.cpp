// The Unicode character database. A character is given as its code point.
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "ir/bind.h"
#include "lang/character_names.h"
#include "runtime/text/unicode.h"
#include "stdlib/native/bindings.h"

namespace taper::stdlib {
namespace {

using rt::Value;
using Text = std::string_view;

constexpr std::size_t kLongestDecomposition = 18;

// In the order of utf8proc_bidi_class_t.
constexpr auto kDirections =
    std::to_array<Text>({"",   "L",  "LRE", "LRO", "R", "AL", "RLE", "RLO", "PDF", "EN",  "ES",  "ET",
                         "AN", "CS", "NSM", "BN",  "B", "S",  "WS",  "ON",  "LRI", "RLI", "FSI", "PDI"});

int combiningClass(utf8proc_int32_t codePoint) { return utf8proc_get_property(codePoint)->combining_class; }

std::string normalize(Text text, bool composes, bool isCompatible) {
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | (isCompatible ? UTF8PROC_COMPAT : 0) |
                                                      (composes ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE));
  std::vector<utf8proc_int32_t> codes;
  while (!text.empty()) {
    std::array<utf8proc_int32_t, kLongestDecomposition> parts{};
    const auto count = utf8proc_decompose_char(rt::takeCodePoint(text), parts.data(), parts.size(), options, nullptr);
    codes.insert(codes.end(), parts.begin(), parts.begin() + count);
  }
  for (auto end = codes.begin(); end != codes.end();) {
    const auto marks = std::find_if(end, codes.end(), combiningClass);
    end = std::find_if_not(marks, codes.end(), combiningClass);
    if (end - marks > 1) std::ranges::stable_sort(marks, end, {}, combiningClass);
  }
  codes.resize(utf8proc_normalize_utf32(codes.data(), std::ssize(codes), options));
  std::string out;
  for (const utf8proc_int32_t code : codes) rt::appendCodePoint(out, code);
  return out;
}

}  // namespace

void addUnicodeBindings(ir::Registry& ops) {
  using ir::kPure;
  define(ops, "unicode.category(code: int) -> str", kPure, [](int code) { return utf8proc_category_string(code); });
  define(ops, "unicode.combining_class(code: int) -> int", kPure, [](int code) { return combiningClass(code); });
  define(ops, "unicode.direction(code: int) -> str", kPure,
         [](int code) { return kDirections[utf8proc_get_property(code)->bidi_class]; });
  define(ops, "unicode.mirrored(code: int) -> int", kPure,
         [](int code) { return static_cast<int>(utf8proc_get_property(code)->bidi_mirrored); });
  define(ops, "unicode.width(code: int) -> str", kPure, [](char32_t code) { return rt::eastAsianWidth(code); });
  define(ops, "unicode.numeric(code: int) -> float", kPure,
         [](char32_t code) { return rt::numericValue(code).value_or(0); });
  define(ops, "unicode.named(name: str) -> int | None", kPure, [](Text name) {
    const std::optional<char32_t> code = lang::characterNamed(name);
    return code ? Value::ofInt(*code) : Value::none();
  });
  define(ops, "unicode.normalize(text: str, composed: bool, compatible: bool) -> str", kPure,
         [](Text text, bool composes, bool isCompatible) { return normalize(text, composes, isCompatible); });
}

}  // namespace taper::stdlib
