// An immutable string of code points, stored as UTF-8 directly after its header. Indexing is constant-time for
// ASCII text. Otherwise it walks from the last place indexed, so a scan by index is still linear.
#pragma once

#include <string>
#include <string_view>

#include "runtime/value.h"

namespace taper::rt {

class Str : public Object {
 public:
  static constexpr Tag kTag = Tag::Str;

  static Ref<Str> make(std::string_view text);

  // This text and then `tail`, for a caller that will not read this one again. If that caller holds the only reference
  // the string itself is extended, with room to spare, so `+=` in a loop is linear.
  Ref<Str> append(const Str& tail);

  std::string_view view() const { return {reinterpret_cast<const char*>(this + 1), bytes_}; }
  std::int64_t length() const { return length_; }
  bool isAscii() const { return static_cast<std::size_t>(length_) == bytes_; }
  std::size_t hash() const;

  // The byte offset of a code point, from 0 to `length()`.
  std::size_t offsetOf(std::int64_t index) const;

 private:
  explicit Str(std::string_view text);

  std::size_t bytes_;
  std::size_t capacity_;
  std::int64_t length_;
  mutable std::size_t hash_ = 0;
  mutable std::uint32_t lastIndex_ = 0;
  mutable std::uint32_t lastOffset_ = 0;
};

inline std::string_view textOf(const Value& value) { return value.as<Str>().view(); }

std::int64_t countCodePoints(std::string_view text);

// The bytes in the code point that starts with `lead`.
inline std::size_t widthOfCodePoint(char lead) {
  return (lead & 0x80) == 0 ? 1 : std::countl_one(static_cast<unsigned char>(lead));
}

char32_t takeCodePoint(std::string_view& text);
void appendCodePoint(std::string& text, char32_t codePoint);
bool isSpace(char32_t codePoint);

// Text from outside the program, with U+FFFD in place of whatever is not UTF-8.
Ref<Str> decodeLeniently(std::string_view bytes);

}  // namespace taper::rt
