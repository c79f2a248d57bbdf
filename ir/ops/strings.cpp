#include <utf8proc.h>

#include <functional>

#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"

namespace taper::ir {
namespace {

using rt::ErrorKind;
using rt::Str;
using rt::Value;
using Text = std::string_view;

Text characterAt(Text text, std::size_t offset) { return text.substr(offset, rt::widthOfCodePoint(text[offset])); }

std::string slice(const Str& text, const rt::Slice& range) {
  if (range.count == 0) return {};
  const std::size_t start = text.offsetOf(range.start);
  if (range.step == 1) return std::string(text.view().substr(start, text.offsetOf(range.start + range.count) - start));
  std::vector<Text> characters;
  for (std::size_t offset = 0; offset < text.view().size(); offset += characters.back().size()) {
    characters.push_back(characterAt(text.view(), offset));
  }
  std::string out;
  for (Int index = 0; index < range.count; ++index) out += characters[range.start + index * range.step];
  return out;
}

// The length in bytes of the longest prefix whose code points all pass the test.
template <typename Test>
std::size_t prefixWhere(Text text, Test test) {
  Text rest = text;
  for (Text next = rest; !next.empty() && test(rt::takeCodePoint(next));) rest = next;
  return text.size() - rest.size();
}

Text strip(Text text, const Value& characters, bool left, bool right) {
  const auto strips = [&](Text character) {
    return characters.is(rt::Tag::None) ? rt::isSpace(rt::takeCodePoint(character))
                                        : rt::textOf(characters).find(character) != Text::npos;
  };
  while (left && !text.empty() && strips(characterAt(text, 0))) text.remove_prefix(characterAt(text, 0).size());
  while (right && !text.empty()) {
    std::size_t last = text.size() - 1;
    while ((text[last] & 0xC0) == 0x80) --last;
    if (!strips(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

rt::Ref<rt::List> split(Text text, const Value& separator, Int limit) {
  rt::Ref<rt::List> parts = rt::List::make();
  if (separator.is(rt::Tag::None)) {
    while (!(text = text.substr(prefixWhere(text, rt::isSpace))).empty()) {
      const std::size_t length = parts->size() == limit ? text.size() : prefixWhere(text, std::not_fn(rt::isSpace));
      parts->append(Str::make(text.substr(0, length)));
      text.remove_prefix(length);
    }
    return parts;
  }
  const Text mark = rt::textOf(separator);
  if (mark.empty()) rt::raise(ErrorKind::ValueError, "empty separator");
  for (std::size_t at = text.find(mark); at != Text::npos && parts->size() != limit; at = text.find(mark)) {
    parts->append(Str::make(text.substr(0, at)));
    text.remove_prefix(at + mark.size());
  }
  parts->append(Str::make(text));
  return parts;
}

std::string join(Text separator, const rt::List& parts) {
  std::string out;
  for (Int index = 0; index < parts.size(); ++index) {
    const Value part = parts.at(index);
    if (!part.is(rt::Tag::Str)) {
      rt::raise(ErrorKind::TypeError, "sequence item {}: expected str instance, {} found", index, rt::typeName(part));
    }
    out.append(index == 0 ? "" : separator).append(rt::textOf(part));
  }
  return out;
}

bool isCased(utf8proc_int32_t codePoint) {
  return utf8proc_category(codePoint) >= UTF8PROC_CATEGORY_LU && utf8proc_category(codePoint) <= UTF8PROC_CATEGORY_LT;
}

std::string toUpper(Text text) {
  std::string out;
  while (!text.empty()) {
    const auto codePoint = static_cast<utf8proc_int32_t>(rt::takeCodePoint(text));
    // A letter such as U+00DF, whose capital is several letters, folds to those letters.
    std::array<utf8proc_int32_t, 4> folded{};
    const bool lower = utf8proc_category(codePoint) == UTF8PROC_CATEGORY_LL;
    auto count =
        lower ? utf8proc_decompose_char(codePoint, folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr) : 1;
    if (count <= 1) folded[0] = codePoint, count = 1;
    for (const utf8proc_int32_t part : std::span(folded).first(count)) rt::appendCodePoint(out, utf8proc_toupper(part));
  }
  return out;
}

std::string toLower(Text text) {
  constexpr utf8proc_int32_t kSigma = 0x3A3;
  constexpr utf8proc_int32_t kDottedI = 0x130;
  std::string out;
  for (utf8proc_int32_t previous = 0; !text.empty();) {
    const auto codePoint = static_cast<utf8proc_int32_t>(rt::takeCodePoint(text));
    Text rest = text;
    const bool finalSigma = codePoint == kSigma && isCased(previous) &&
                            (rest.empty() || !isCased(static_cast<utf8proc_int32_t>(rt::takeCodePoint(rest))));
    rt::appendCodePoint(out, finalSigma ? U'\u03C2' : utf8proc_tolower(codePoint));
    if (codePoint == kDottedI) rt::appendCodePoint(out, U'\u0307');
    previous = codePoint;
  }
  return out;
}

}  // namespace

void addStringOps(Registry& ops) {
  define(ops, "str.length(text: str) -> int", kPure, [](Str& text) { return text.length(); });
  define(ops, "str.byte_length(text: str) -> int", kPure, [](Text text) { return text.size(); });
  define(ops, "str.equal(a: str, b: str) -> bool", kPure, [](Text a, Text b) { return a == b; });
  define(ops, "str.less(a: str, b: str) -> bool", kPure, [](Text a, Text b) { return a < b; });
  define(ops, "str.starts_with(text: str, part: str) -> bool", kPure,
         [](Text text, Text part) { return text.starts_with(part); });
  define(ops, "str.ends_with(text: str, part: str) -> bool", kPure,
         [](Text text, Text part) { return text.ends_with(part); });
  define(ops, "str.upper(text: str) -> str", kPure, [](Text text) { return toUpper(text); });
  define(ops, "str.lower(text: str) -> str", kPure, [](Text text) { return toLower(text); });
  define(ops, "str.concat(*parts: str) -> str", kPure, [](Rest parts) {
    std::string out;
    for (const Value& part : parts) out += rt::textOf(part);
    return out;
  });
  define(ops, "str.repeat(text: str, times: int) -> str", kRaises, [](Text text, Int times) {
    std::string out;
    if (text.empty() || times <= 0) return out;
    if (static_cast<std::size_t>(times) > out.max_size() / text.size())
      rt::raise(ErrorKind::OverflowError, "repeated string is too long");
    out.reserve(text.size() * times);
    for (; times > 0; --times) out += text;
    return out;
  });
  define(ops, "str.get(text: str, index: int) -> str", kRaises, [](Str& text, Int index) {
    return characterAt(text.view(), text.offsetOf(rt::checkIndex(index, text.length(), "string")));
  });
  define(ops, "str.at_byte(text: str, offset: int) -> str", kRaises,
         [](Text text, Int offset) { return characterAt(text, rt::checkIndex(offset, std::ssize(text), "string")); });
  define(ops, "str.next_byte(text: str, offset: int) -> int", kRaises, [](Text text, Int offset) {
    return offset + characterAt(text, rt::checkIndex(offset, std::ssize(text), "string")).size();
  });
  define(ops, "str.slice(text: str, start: object, stop: object, step: object) -> str", kRaises,
         [](Str& text, const Value& start, const Value& stop, const Value& step) {
           return slice(text, rt::Slice::resolve(start, stop, step, text.length()));
         });
  define(ops, "str.find(text: str, part: str, last: bool) -> int", kPure, [](Text text, Text part, bool last) {
    const std::size_t at = last ? text.rfind(part) : text.find(part);
    return at == Text::npos ? -1 : rt::countCodePoints(text.substr(0, at));
  });
  define(
      ops, "str.strip(text: str, characters: str | None, left: bool, right: bool) -> str", kPure,
      [](Text text, const Value& characters, bool left, bool right) { return strip(text, characters, left, right); });
  define(ops, "str.split(text: str, separator: str | None, limit: int) -> list[str]", kRaises | kAllocates,
         [](Text text, const Value& separator, Int limit) { return split(text, separator, limit); });
  define(ops, "str.join(separator: str, parts: list[T]) -> str", kRaises | kReads,
         [](Text separator, rt::List& parts) { return join(separator, parts); });
  define(ops, "str.category(text: str) -> str", kPure, [](Text text) {
    return text.empty() ? "" : utf8proc_category_string(static_cast<utf8proc_int32_t>(rt::takeCodePoint(text)));
  });
  define(ops, "str.code_point(character: str) -> int", kRaises, [](Text character) {
    if (rt::countCodePoints(character) != 1) rt::raise(ErrorKind::TypeError, "ord() expected a character");
    return rt::takeCodePoint(character);
  });
  define(ops, "str.of_code_point(code: int) -> str", kRaises, [](Int code) {
    if (code < 0 || code > 0x10FFFF) rt::raise(ErrorKind::ValueError, "chr() arg not in range(0x110000)");
    std::string out;
    rt::appendCodePoint(out, static_cast<char32_t>(code));
    return out;
  });
}

}  // namespace taper::ir
