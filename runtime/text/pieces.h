// Searching, splitting and stripping, shared by str and bytes. UTF-8 can be searched byte by byte, so the two differ
// only where a character matters: an alphabet says how to take one, and which are spaces and line breaks.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/error.h"
#include "runtime/objects.h"
#include "runtime/sequences.h"
#include "runtime/str.h"

namespace taper::rt {

inline char32_t takeLastCodePoint(std::string_view& text) {
  std::size_t start = text.size() - 1;
  while ((text[start] & 0xC0) == 0x80) --start;
  std::string_view last = text.substr(start);
  text.remove_suffix(last.size());
  return takeCodePoint(last);
}

struct ByteAlphabet {
  static char32_t take(std::string_view& text) { return std::exchange(text, text.substr(1)).front() & 0xFF; }
  static char32_t takeLast(std::string_view& text) {
    return std::exchange(text, text.substr(0, text.size() - 1)).back() & 0xFF;
  }
  static bool isSpace(char32_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  static bool isLineBreak(char32_t c) { return c == '\n' || c == '\r'; }
};

struct TextAlphabet {
  static char32_t take(std::string_view& text) {
    return (text.front() & 0x80) == 0 ? ByteAlphabet::take(text) : takeCodePoint(text);
  }
  static char32_t takeLast(std::string_view& text) { return takeLastCodePoint(text); }
  static bool isSpace(char32_t c) { return (c <= ' ' || c >= 0x80) && rt::isSpace(c); }
  static bool isLineBreak(char32_t c) {
    return (c >= '\n' && c <= '\r') || (c >= 0x1C && c <= 0x1E) || c == 0x85 || c == 0x2028 || c == 0x2029;
  }
};

// Linear, which std::string_view::find is not.
inline std::size_t findPart(std::string_view text, std::string_view part) {
  if (part.size() <= 1) return part.empty() ? 0 : text.find(part.front());
  if (text.size() < part.size()) return std::string_view::npos;
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

// The `start` and `end` of a searching method, each None or an int. A start past the end leaves no window at all.
struct Window {
  Window(const Value& first, const Value& last, std::int64_t length)
      : start(first.is(Tag::None) ? 0 : fromEnd(first.asInt(), length)),
        end(last.is(Tag::None) ? length : std::min(fromEnd(last.asInt(), length), length)) {}

  bool exists() const { return start <= end; }

  std::int64_t start;
  std::int64_t end;

 private:
  static std::int64_t fromEnd(std::int64_t index, std::int64_t length) {
    return index < 0 ? std::max<std::int64_t>(index + length, 0) : index;
  }
};

inline std::string repeatText(std::string_view text, std::int64_t times) {
  std::string out;
  if (text.empty() || times <= 0) return out;
  if (static_cast<std::size_t>(times) > INT64_MAX / text.size()) raise(ErrorKind::OverflowError, "too long to repeat");
  const std::size_t size = text.size() * times;
  out.reserve(size);
  for (out = text; out.size() < size;) out.append(out, 0, size - out.size());
  return out;
}

template <typename Alphabet>
struct Pieces {
  using Text = std::string_view;

  template <typename Test>
  static Text dropWhile(Text text, Test test) {
    for (Text next = text; !next.empty() && test(Alphabet::take(next));) text = next;
    return text;
  }

  template <typename Test>
  static Text dropLastWhile(Text text, Test test) {
    for (Text next = text; !next.empty() && test(Alphabet::takeLast(next));) text = next;
    return text;
  }

  template <typename Test>
  static bool consistsOf(Text text, Test test) {
    return !text.empty() && dropWhile(text, test).empty();
  }

  // Strips spaces if there are no characters.
  static Text strip(Text text, std::optional<Text> characters, bool left, bool right) {
    const auto strips = [&](char32_t c) {
      if (!characters) return Alphabet::isSpace(c);
      return !dropWhile(*characters, [&](char32_t other) { return other != c; }).empty();
    };
    if (left) text = dropWhile(text, strips);
    return right ? dropLastWhile(text, strips) : text;
  }

  static std::int64_t count(Text text, Text part) {
    std::int64_t found = 0;
    if (part.size() == 1) return std::ranges::count(text, part.front());
    if (part.empty()) {
      for (found = 1; !text.empty(); ++found) Alphabet::take(text);
      return found;
    }
    for (std::size_t at = 0; (at = findPart(text, part)) != Text::npos; ++found) text.remove_prefix(at + part.size());
    return found;
  }

  static std::string replace(Text text, Text old, Text replacement, std::int64_t limit) {
    std::string out;
    out.reserve(text.size());
    for (std::size_t at = 0; limit != 0 && (at = findPart(text, old)) != Text::npos; limit -= limit > 0 ? 1 : 0) {
      out.append(text.substr(0, at)).append(replacement);
      text.remove_prefix(at + old.size());
      if (!old.empty()) continue;
      if (text.empty()) break;
      const Text before = text;
      Alphabet::take(text);
      out += before.substr(0, before.size() - text.size());
    }
    return out.append(text);
  }

  template <typename Make>
  static Ref<List> split(Text text, std::optional<Text> separator, std::int64_t limit, Make make) {
    Ref<List> parts = List::make();
    if (!separator) {
      while (!(text = dropWhile(text, isSpace)).empty()) {
        const Text rest = parts->size() == limit ? Text() : dropWhile(text, isNotSpace);
        parts->append(make(text.substr(0, text.size() - rest.size())));
        text = rest;
      }
      return parts;
    }
    requireSeparator(*separator);
    for (std::size_t at = 0; parts->size() != limit && (at = findPart(text, *separator)) != Text::npos;) {
      parts->append(make(text.substr(0, at)));
      text.remove_prefix(at + separator->size());
    }
    parts->append(make(text));
    return parts;
  }

  template <typename Make>
  static Ref<List> splitFromEnd(Text text, std::optional<Text> separator, std::int64_t limit, Make make) {
    std::vector<Value> parts;
    if (!separator) {
      while (!(text = dropLastWhile(text, isSpace)).empty()) {
        const Text rest = std::ssize(parts) == limit ? Text() : dropLastWhile(text, isNotSpace);
        parts.push_back(make(text.substr(rest.size())));
        text = rest;
      }
    } else {
      requireSeparator(*separator);
      for (std::size_t at = 0; std::ssize(parts) != limit && (at = text.rfind(*separator)) != Text::npos;) {
        parts.push_back(make(text.substr(at + separator->size())));
        text = text.substr(0, at);
      }
      parts.push_back(make(text));
    }
    std::ranges::reverse(parts);
    return List::make(parts);
  }

  template <typename Make>
  static Ref<List> splitLines(Text text, bool keepsEnds, Make make) {
    Ref<List> lines = List::make();
    while (!text.empty()) {
      const Text atBreak = dropWhile(text, [](char32_t c) { return !Alphabet::isLineBreak(c); });
      Text rest = atBreak;
      if (!rest.empty() && Alphabet::take(rest) == '\r' && rest.starts_with('\n')) rest.remove_prefix(1);
      lines->append(make(text.substr(0, text.size() - (keepsEnds ? rest : atBreak).size())));
      text = rest;
    }
    return lines;
  }

  static std::string expandTabs(Text text, std::int64_t size) {
    std::string out;
    for (std::int64_t column = 0; !text.empty();) {
      const Text before = text;
      const char32_t c = Alphabet::take(text);
      if (c == '\t') {
        if (size > 0) out.append(size - std::exchange(column, 0) % size, ' ');
      } else {
        out += before.substr(0, before.size() - text.size());
        column = c == '\n' || c == '\r' ? 0 : column + 1;
      }
    }
    return out;
  }

 private:
  static bool isSpace(char32_t c) { return Alphabet::isSpace(c); }
  static bool isNotSpace(char32_t c) { return !Alphabet::isSpace(c); }

  static void requireSeparator(Text separator) {
    if (separator.empty()) raise(ErrorKind::ValueError, "empty separator");
  }
};

}  // namespace taper::rt
