// An immutable string of code points, stored as UTF-8 directly after its header. Indexing is constant-time for
// ASCII text. Otherwise it walks from the last place indexed, or from a table of every few code points.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "runtime/value.h"

namespace taper::rt {

class Str : public Object {
 public:
  static constexpr Tag kTag = Tag::Str;

  static Ref<Str> make(std::string_view text);
  static Ref<Str> make(std::string_view text, std::int64_t length);  // Which is in code points.
  static Ref<Str> concatenate(const Str& head, const Str& tail, std::size_t spare = 0);

  // Each string of one ASCII character exists once, and for ever. They lie `kCharacterStride` bytes apart.
  static constexpr std::size_t kCharacterStride = 64;
  static Str& character(unsigned char code) {
    return *reinterpret_cast<Str*>(characters.data() + code * kCharacterStride);
  }

  // This text and then `tail`, for a caller that will not read this one again. If that caller holds the only reference
  // the string itself is extended, with room to spare, so `+=` in a loop is linear.
  Ref<Str> append(const Str& tail);

  std::string_view view() const { return {reinterpret_cast<const char*>(this + 1), bytes_}; }
  std::int64_t length() const { return length_; }
  bool isAscii() const { return static_cast<std::size_t>(length_) == bytes_; }
  std::size_t hash() const { return hash_ != 0 ? hash_ : hash_ = hashText(view()); }
  bool equals(const Str& other) const;
  void destroy() noexcept;

  // The byte offset of a code point, from 0 to `length()`.
  std::size_t offsetOf(std::int64_t index) const;

 private:
  friend Offsets;

  struct Landmarks;
  using Characters = std::array<std::byte, 128 * kCharacterStride>;

  Str(std::size_t bytes, std::size_t capacity, std::int64_t length)
      : Object(kTag), bytes_(bytes), capacity_(capacity), length_(length) {}

  static Str* allocate(std::size_t bytes, std::int64_t length, std::size_t spare);
  static std::size_t hashText(std::string_view text);
  static Characters makeCharacters();
  char* text() { return reinterpret_cast<char*>(this + 1); }

  alignas(kCharacterStride) static Characters characters;

  std::size_t bytes_;
  std::size_t capacity_;
  std::int64_t length_;
  mutable std::size_t hash_ = 0;
  mutable Landmarks* landmarks_ = nullptr;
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
