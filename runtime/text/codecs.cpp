#include "runtime/text/codecs.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "runtime/bytes.h"
#include "runtime/error.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/text/c_locale.h"
#include "runtime/text/unicode.h"

namespace taper::rt {
namespace {

using Form = Codec::Form;
using Text = std::string_view;
using namespace std::string_view_literals;

struct KnownCodec {
  Text spellings;  // In lower case and without punctuation, each between spaces.
  Codec codec;
};

constexpr KnownCodec kCodecs[] = {
    {" utf8 u8 utf ", {}},
    {" utf8sig ", {"utf-8", Form::Utf8, true}},
    {" ascii usascii 646 ", {"ascii", Form::Ascii}},
    {" latin1 latin l1 iso88591 8859 cp819 ", {"latin-1", Form::Latin1}},
    {" cp1252 windows1252 1252 ", {"charmap", Form::Cp1252}},
    {" utf16 u16 ", {"utf-16", Form::Utf16, true}},
    {" utf16le ", {"utf-16-le", Form::Utf16}},
    {" utf16be ", {"utf-16-be", Form::Utf16, false, true}},
    {" utf32 u32 ", {"utf-32", Form::Utf32, true}},
    {" utf32le ", {"utf-32-le", Form::Utf32}},
    {" utf32be ", {"utf-32-be", Form::Utf32, false, true}},
};

// What cp1252 has from 0x80 on, where Latin-1 has controls. Zero is unassigned.
constexpr std::array<char32_t, 32> kCp1252 = {0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                              0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0,      0x017D, 0,
                                              0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                              0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};

constexpr char32_t kEscapedByteBase = 0xDC00;

std::size_t asciiPrefix(Text text) {
  std::size_t size = 0;
  for (std::uint64_t word = 0; size + sizeof word <= text.size(); size += sizeof word) {
    text.copy(reinterpret_cast<char*>(&word), sizeof word, size);
    if ((word & 0x8080808080808080U) != 0) break;
  }
  while (size < text.size() && (text[size] & 0x80) == 0) ++size;
  return size;
}

[[noreturn]] void raiseUnicodeError(ErrorKind kind, const Codec& codec, Value object, std::int64_t start,
                                    std::int64_t end, Text reason) {
  raiseWith(kind,
            {Str::make(codec.name), std::move(object), Value::ofInt(start), Value::ofInt(end), Str::make(reason)});
}

void requireStrict(Text errors) {
  if (errors != "strict" && errors != "surrogateescape" && errors != "surrogatepass")
    raise(ErrorKind::LookupError, "unknown error handler name '{}'", errors);
}

void appendUnit(std::string& out, const Codec& codec, char32_t unit) {
  const std::size_t size = codec.unitSize();
  for (std::size_t index = 0; index < size; ++index)
    out += static_cast<char>(unit >> 8 * (codec.isBigEndian ? size - 1 - index : index));
}

void appendAscii(std::string& out, const Codec& codec, Text ascii) {
  const std::size_t size = codec.unitSize();
  const std::size_t start = out.size() + (codec.isBigEndian ? size - 1 : 0);
  out.resize(out.size() + ascii.size() * size);
  char* const units = out.data();
  for (std::size_t index = 0; index < ascii.size(); ++index) units[start + index * size] = ascii[index];
}

// False if the codec has no way to write the code point.
bool appendEncoded(std::string& out, const Codec& codec, char32_t codePoint, bool passesSurrogates = false) {
  if (isSurrogate(codePoint) && !passesSurrogates) return false;
  switch (codec.form) {
    case Form::Utf8: appendCodePoint(out, codePoint); return true;
    case Form::Utf16:
      if (codePoint <= 0xFFFF) break;
      appendUnit(out, codec, highSurrogate(codePoint));
      codePoint = lowSurrogate(codePoint);
      break;
    case Form::Utf32: break;
    case Form::Cp1252:
      if (codePoint >= 0x80 && (codePoint < 0xA0 || codePoint > 0xFF)) {
        const auto found = std::ranges::find(kCp1252, codePoint);
        if (found == kCp1252.end()) return false;
        codePoint = 0x80 + (found - kCp1252.begin());
      }
      break;
    default:
      if (codePoint > (codec.form == Form::Ascii ? 0x7FU : 0xFFU)) return false;
  }
  appendUnit(out, codec, codePoint);
  return true;
}

std::optional<std::string> standInFor(char32_t codePoint, Text errors) {
  if (errors == "ignore") return "";
  if (errors == "replace") return "?";
  if (errors == "backslashreplace") return escapeCodePoint(codePoint);
  if (errors == "xmlcharrefreplace") return fmt::format("&#{};", static_cast<std::uint32_t>(codePoint));
  return std::nullopt;
}

[[noreturn]] void raiseUnencodable(const Codec& codec, Text text, Text rest) {
  const std::int64_t end = countCodePoints(text) - countCodePoints(rest);
  std::int64_t more = 0;
  for (std::string ignored; codec.unitSize() == 1 && !rest.empty(); ++more) {
    if (appendEncoded(ignored, codec, takeCodePoint(rest))) break;
  }
  const Text reason = codec.form == Form::Ascii    ? "ordinal not in range(128)"
                      : codec.form == Form::Latin1 ? "ordinal not in range(256)"
                      : codec.form == Form::Cp1252 ? "character maps to <undefined>"
                                                   : "surrogates not allowed";
  raiseUnicodeError(ErrorKind::UnicodeEncodeError, codec, Str::make(text), end - 1, end + more, reason);
}

// One character, or the bytes that fail to be one.
struct Decoded {
  std::size_t size;
  char32_t codePoint = 0;
  Text problem;
};

Decoded decodeUtf8(Text bytes, bool passesSurrogates) {
  const unsigned lead = bytes.front() & 0xFF;
  if (lead < 0xC2 || lead > 0xF4) return {1, 0, "invalid start byte"};
  const std::size_t size = widthOfCodePoint(bytes.front());
  // The second byte's range rules out overlong forms, surrogates and whatever is past the last code point.
  unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned most = lead == 0xF4 ? 0x8F : lead == 0xED && !passesSurrogates ? 0x9F : 0xBF;
  for (std::size_t index = 1; index < size; ++index, least = 0x80, most = 0xBF) {
    if (index == bytes.size()) return {index, 0, "unexpected end of data"};
    const unsigned byte = bytes[index] & 0xFF;
    if (byte < least || byte > most) return {index, 0, "invalid continuation byte"};
  }
  return {size, takeCodePoint(bytes)};
}

bool isUtf8(Text bytes) {
  for (bytes.remove_prefix(asciiPrefix(bytes)); !bytes.empty(); bytes.remove_prefix(asciiPrefix(bytes))) {
    const Decoded next = decodeUtf8(bytes, false);
    if (!next.problem.empty()) return false;
    bytes.remove_prefix(next.size);
  }
  return true;
}

Decoded decodeWide(const Codec& codec, Text bytes, bool passesSurrogates) {
  const std::size_t size = codec.unitSize();
  if (bytes.size() < size) return {bytes.size(), 0, "truncated data"};
  const char32_t unit = codec.unitAt(bytes, 0);
  if (unit > kLastCodePoint) return {size, 0, "code point not in range(0x110000)"};
  const bool needsPair = size == 2 && isHighSurrogate(unit);
  if (needsPair && bytes.size() >= 4 && isLowSurrogate(codec.unitAt(bytes, 2)))
    return {4, joinSurrogates(unit, codec.unitAt(bytes, 2))};
  if (!isSurrogate(unit) || passesSurrogates) return {size, unit};
  if (needsPair && bytes.size() < 4) return {bytes.size(), 0, "unexpected end of data"};
  return {size, 0, needsPair ? "illegal UTF-16 surrogate" : "illegal encoding"};
}

// A codec of single bytes is never asked about ASCII.
Decoded decodeOne(const Codec& codec, Text bytes, bool passesSurrogates) {
  const char32_t byte = bytes.front() & 0xFF;
  switch (codec.form) {
    case Form::Utf8: return decodeUtf8(bytes, passesSurrogates);
    case Form::Ascii: return {1, 0, "ordinal not in range(128)"};
    case Form::Latin1: return {1, byte};
    case Form::Cp1252:
      if (byte >= 0xA0) return {1, byte};
      return {1, kCp1252[byte - 0x80], kCp1252[byte - 0x80] == 0 ? "character maps to <undefined>" : ""};
    default: return decodeWide(codec, bytes, passesSurrogates);
  }
}

bool appendStandIn(std::string& out, Text bytes, Text errors) {
  if (errors == "replace") {
    appendCodePoint(out, U'\uFFFD');
  } else if (errors == "backslashreplace") {
    for (const char byte : bytes) out += escapeCodePoint(byte & 0xFF);
  } else if (errors == "surrogateescape" && std::ranges::all_of(bytes, [](char byte) { return (byte & 0x80) != 0; })) {
    for (const char byte : bytes) appendCodePoint(out, kEscapedByteBase + (byte & 0xFF));
  } else {
    return errors == "ignore";
  }
  return true;
}

}  // namespace

Codec Codec::named(Text name) {
  if (name == "utf-8") return {};
  std::string spelling = " ";
  for (const unsigned char c : name) {
    if (isalnum_l(c, cLocale()) != 0) spelling += static_cast<char>(tolower_l(c, cLocale()));
  }
  spelling += ' ';
  for (const KnownCodec& known : kCodecs) {
    if (known.spellings.find(spelling) != Text::npos) return known.codec;
  }
  raise(ErrorKind::LookupError, "unknown encoding: {}", name);
}

std::string Codec::encode(Text text, Text errors) const {
  // Only this byte can start a surrogate.
  if (form == Form::Utf8 && text.find('\xED') == Text::npos) return std::string(text);
  const bool passesSurrogates = errors == "surrogatepass";
  std::string out;
  out.reserve(text.size() * unitSize());
  for (Text rest = text; !rest.empty();) {
    if (const std::size_t size = asciiPrefix(rest); size > 0) {
      appendAscii(out, *this, std::exchange(rest, rest.substr(size)).substr(0, size));
      continue;
    }
    const char32_t codePoint = takeCodePoint(rest);
    if (appendEncoded(out, *this, codePoint, passesSurrogates)) continue;
    if (const std::optional<std::string> standIn = standInFor(codePoint, errors)) {
      out += encode(*standIn, errors);
    } else if (errors == "surrogateescape" && unitSize() == 1 && codePoint >> 7U == (kEscapedByteBase + 0x80) >> 7U) {
      out += static_cast<char>(codePoint);
    } else {
      requireStrict(errors);
      raiseUnencodable(*this, text, rest);
    }
  }
  return out;
}

std::string Codec::decode(Text bytes, Text errors) const {
  if (form == Form::Utf8 && isUtf8(bytes)) return std::string(bytes);
  const bool passesSurrogates = errors == "surrogatepass";
  std::string out;
  out.reserve(bytes.size() / unitSize());
  for (std::size_t at = 0; at < bytes.size();) {
    if (unitSize() == 1 && (bytes[at] & 0x80) == 0) {
      const std::size_t size = asciiPrefix(bytes.substr(at));
      out += bytes.substr(std::exchange(at, at + size), size);
      continue;
    }
    const Decoded next = decodeOne(*this, bytes.substr(at), passesSurrogates);
    if (next.problem.empty()) {
      next.codePoint < 0x80 ? out.push_back(static_cast<char>(next.codePoint)) : appendCodePoint(out, next.codePoint);
    } else if (!appendStandIn(out, bytes.substr(at, next.size), errors)) {
      requireStrict(errors);
      raiseUnicodeError(ErrorKind::UnicodeDecodeError, *this, Bytes::make(std::string(bytes)), at, at + next.size,
                        next.problem);
    }
    at += next.size;
  }
  return out;
}

Text Codec::mark() const {
  if (!isMarked) return {};
  if (form == Form::Utf8) return "\xEF\xBB\xBF";
  return isBigEndian ? "\0\0\xFE\xFF"sv.substr(4 - unitSize()) : "\xFF\xFE\0\0"sv.substr(0, unitSize());
}

std::size_t Codec::readMark(Text bytes) {
  for (int order = 0; order < 2 && isMarked; ++order, isBigEndian = !isBigEndian) {
    if (bytes.starts_with(mark())) return mark().size();
  }
  return 0;
}

char32_t Codec::unitAt(Text bytes, std::size_t offset) const {
  const std::size_t size = unitSize();
  char32_t unit = 0;
  for (std::size_t index = 0; index < size; ++index)
    unit = unit << 8U | (bytes[offset + (isBigEndian ? index : size - 1 - index)] & 0xFF);
  return unit;
}

Value decodeSystemText(Text bytes) { return Str::make(Codec().decode(bytes, "surrogateescape")); }

Value checkedStr(Text bytes) {
  const bool isAscii = std::ranges::all_of(bytes, [](char byte) { return (byte & 0x80) == 0; });
  return isAscii ? Str::make(bytes) : Str::make(Codec().decode(bytes, "surrogatepass"));
}

std::string encodeSystemText(Text text) {
  if (text.find('\0') != Text::npos) raise(ErrorKind::ValueError, "embedded null byte");
  return Codec().encode(text, "surrogateescape");
}

}  // namespace taper::rt
