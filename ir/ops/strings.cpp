#include "ir/bind.h"
#include "ir/ops/groups.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/text/casing.h"
#include "runtime/text/fields.h"
#include "runtime/text/pieces.h"
#include "runtime/text/unicode.h"

namespace taper::ir {
namespace {

using rt::Casing;
using rt::ErrorKind;
using rt::Str;
using rt::Tag;
using rt::Value;
using Pieces = rt::Pieces<rt::TextAlphabet>;
using Text = std::string_view;

Text characterAt(Text text, std::size_t offset) { return text.substr(offset, rt::widthOfCodePoint(text[offset])); }

Value makeStr(Text text) { return Str::make(text); }

std::optional<Text> textOrNone(const Value& value) {
  return value.is(Tag::None) ? std::nullopt : std::optional(rt::textOf(value));
}

Text between(const Str& text, Int start, Int end) {
  if (text.isAscii()) return text.view().substr(start, end - start);
  const std::size_t first = text.offsetOf(start);
  return text.view().substr(first, end == text.length() ? Text::npos : text.offsetOf(end) - first);
}

Value slice(const Str& text, const rt::Slice& range) {
  if (range.count == 0) return Str::make("");
  if (range.step == 1) return Str::make(between(text, range.start, range.start + range.count), range.count);
  std::vector<Text> characters;
  for (std::size_t offset = 0; !text.isAscii() && offset < text.view().size(); offset += characters.back().size()) {
    characters.push_back(characterAt(text.view(), offset));
  }
  std::string out;
  for (Int count = 0; count < range.count; ++count) {
    const Int index = range.start + count * range.step;
    out += text.isAscii() ? text.view().substr(index, 1) : characters[index];
  }
  return Str::make(out);
}

std::optional<Text> windowOf(const Str& text, const Value& start, const Value& end) {
  const rt::Window window(start, end, text.length());
  return window.exists() ? std::optional(between(text, window.start, window.end)) : std::nullopt;
}

Int find(const Str& text, Text part, const rt::Window& window, bool last) {
  if (!window.exists()) return -1;
  const Text searched = between(text, window.start, window.end);
  const std::size_t at = last ? searched.rfind(part) : rt::findPart(searched, part);
  if (at == Text::npos) return -1;
  return window.start + (text.isAscii() ? static_cast<Int>(at) : rt::countCodePoints(searched.substr(0, at)));
}

std::string join(Text separator, const rt::List& parts) {
  std::string out;
  for (Int index = 0; index < parts.size(); ++index) {
    const Value item = parts.at(index);
    const Value& part = rt::underlying(item);
    if (!part.is(Tag::Str)) {
      rt::raise(ErrorKind::TypeError, "sequence item {}: expected str instance, {} found", index, rt::typeName(item));
    }
    out.append(index == 0 ? "" : separator).append(rt::textOf(part));
  }
  return out;
}

void appendOrdinal(std::string& out, Int code) {
  if (code < 0 || code > rt::kLastCodePoint) rt::raise(ErrorKind::ValueError, "{} is not in range(0x110000)", code);
  rt::appendCodePoint(out, static_cast<char32_t>(code));
}

std::string translate(Text text, const rt::Dict& table) {
  std::string out;
  while (!text.empty()) {
    const Value code = Value::ofInt(rt::TextAlphabet::take(text));
    const Value found = table.find(code);
    const Value& mapped = found.isBound() ? rt::underlying(found) : code;
    if (mapped.isIntegral()) {
      appendOrdinal(out, mapped.asInt());
    } else if (mapped.is(Tag::Str)) {
      out += rt::textOf(mapped);
    } else if (!mapped.is(Tag::None)) {
      rt::raise(ErrorKind::TypeError, "character mapping must return integer, None or str");
    }
  }
  return out;
}

template <bool (*Test)(char32_t)>
void defineTest(Registry& ops, Text signature) {
  define(ops, signature, kPure, [](Text text) { return Pieces::consistsOf(text, Test); });
}

void addSequenceOps(Registry& ops) {
  define(ops, "str.length(text: str) -> int", kPure, [](Str& text) { return text.length(); });
  define(ops, "str.byte_length(text: str) -> int", kPure, [](Text text) { return text.size(); });
  define(ops, "str.equal(a: str, b: str) -> bool", kPure, [](Text a, Text b) { return a == b; });
  define(ops, "str.less(a: str, b: str) -> bool", kPure, [](Text a, Text b) { return a < b; });
  define(ops, "str.concat(*parts: str) -> str", kPure, [](Rest parts) {
    if (parts.size() == 2) return Str::concatenate(parts[0].as<Str>(), parts[1].as<Str>());
    std::string out;
    for (const Value& part : parts) out += rt::textOf(part);
    return Str::make(out);
  });
  define(ops, "str.repeat(text: str, times: int) -> str", kRaises,
         [](Text text, Int times) { return rt::repeatText(text, times); });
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
  define(ops, "str.code_point(character: str) -> int", kRaises, [](Str& character) {
    if (character.length() != 1) rt::raise(ErrorKind::TypeError, "ord() expected a character");
    Text text = character.view();
    return rt::TextAlphabet::take(text);
  });
  define(ops, "str.of_code_point(code: int) -> str", kRaises, [](Int code) {
    std::string out;
    appendOrdinal(out, code);
    return out;
  });
}

void addSearchOps(Registry& ops) {
  define(ops, "str.contains(text: str, part: str) -> bool", kPure,
         [](Text text, Text part) { return rt::findPart(text, part) != Text::npos; });
  define(ops, "str.find(text: str, part: str, start: int | None, end: int | None, last: bool) -> int", kPure,
         [](Str& text, Text part, const Value& start, const Value& end, bool last) {
           return find(text, part, {start, end, text.length()}, last);
         });
  define(ops, "str.count(text: str, part: str, start: int | None, end: int | None) -> int", kPure,
         [](Str& text, Text part, const Value& start, const Value& end) {
           const std::optional<Text> window = windowOf(text, start, end);
           return window ? Pieces::count(*window, part) : 0;
         });
  define(ops, "str.has_affix(text: str, part: str, start: int | None, end: int | None, last: bool) -> bool", kPure,
         [](Str& text, Text part, const Value& start, const Value& end, bool last) {
           const std::optional<Text> window = windowOf(text, start, end);
           return window && (last ? window->ends_with(part) : window->starts_with(part));
         });
  define(
      ops, "str.replace(text: str, old: str, new: str, limit: int) -> str", kPure,
      [](Text text, Text old, Text replacement, Int limit) { return Pieces::replace(text, old, replacement, limit); });
  define(ops, "str.strip(text: str, characters: str | None, left: bool, right: bool) -> str", kPure,
         [](const Value& text, const Value& characters, bool left, bool right) {
           const Text kept = Pieces::strip(rt::textOf(text), textOrNone(characters), left, right);
           return kept.size() == rt::textOf(text).size() ? text : makeStr(kept);
         });
  define(ops, "str.split(text: str, separator: str | None, limit: int, last: bool) -> list[str]", kRaises | kAllocates,
         [](Text text, const Value& separator, Int limit, bool last) {
           return last ? Pieces::splitFromEnd(text, textOrNone(separator), limit, makeStr)
                       : Pieces::split(text, textOrNone(separator), limit, makeStr);
         });
  define(ops, "str.split_lines(text: str, keeps_ends: int) -> list[str]", kAllocates,
         [](Text text, Int keepsEnds) { return Pieces::splitLines(text, keepsEnds != 0, makeStr); });
  define(ops, "str.join(separator: str, parts: list[T]) -> str", kRaises | kReads,
         [](Text separator, rt::List& parts) { return join(separator, parts); });
}

void addCharacterOps(Registry& ops) {
  defineTest<rt::isAlpha>(ops, "str.is_alpha(text: str) -> bool");
  defineTest<rt::isAlphanumeric>(ops, "str.is_alphanumeric(text: str) -> bool");
  defineTest<rt::isDecimal>(ops, "str.is_decimal(text: str) -> bool");
  defineTest<rt::isDigit>(ops, "str.is_digit(text: str) -> bool");
  defineTest<rt::isNumeric>(ops, "str.is_numeric(text: str) -> bool");
  defineTest<rt::isPrintable>(ops, "str.is_printable(text: str) -> bool");
  defineTest<rt::isSpace>(ops, "str.is_space(text: str) -> bool");
  define(ops, "str.is_identifier(text: str) -> bool", kPure, [](Text text) { return rt::isIdentifier(text); });
  define(ops, "str.has_casing(text: str, casing: int) -> bool", kPure,
         [](Text text, Casing casing) { return rt::hasCasing(text, casing); });
  define(ops, "str.recase(text: str, casing: int) -> str", kPure, [](Str& text, Casing casing) {
    return text.isAscii() ? rt::recaseAscii(text.view(), casing) : rt::recase(text.view(), casing);
  });
  define(ops, "str.expand_tabs(text: str, size: int) -> str", kPure,
         [](Text text, Int size) { return Pieces::expandTabs(text, size); });
  define(ops, "str.translate(text: str, table: dict[K, V]) -> str", kRaises | kReads | kCallsScript,
         [](Text text, rt::Dict& table) { return translate(text, table); });
}

}  // namespace

void addStringOps(Registry& ops) {
  addSequenceOps(ops);
  addSearchOps(ops);
  addCharacterOps(ops);
  define(ops, "str.format(pattern: str, positional: tuple[T, ...], named: dict[K, V]) -> str",
         kRaises | kReads | kCallsScript, [](Text pattern, rt::Tuple& positional, rt::Dict& named) {
           return rt::formatFields(pattern, positional.items(), named);
         });
  define(ops, "str.field_names(pattern: str) -> list[str]", kRaises | kAllocates,
         [](Text pattern) { return rt::fieldNames(pattern); });
}

}  // namespace taper::ir
