#include "runtime/str.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <functional>

namespace taper::rt {

Str::Str(std::string_view text) : Object(kTag), bytes_(text.size()), capacity_(bytes_), length_(countCodePoints(text)) {
  text.copy(reinterpret_cast<char*>(this + 1), text.size());
}

Ref<Str> Str::make(std::string_view text) {
  return Ref<Str>::adopt(new (::operator new(sizeof(Str) + text.size())) Str(text));
}

Ref<Str> Str::append(const Str& tail) {
  Str* text = this;
  const std::size_t bytes = bytes_ + tail.bytes_;
  const bool isUnique = references == 1 && this != &tail;
  if (isUnique && bytes <= capacity_) {
    retain(text);
  } else {
    const std::size_t capacity = isUnique ? bytes + bytes_ / 2 : bytes;
    text = new (::operator new(sizeof(Str) + capacity)) Str(view());
    text->capacity_ = capacity;
  }
  tail.view().copy(reinterpret_cast<char*>(text + 1) + text->bytes_, tail.bytes_);
  text->bytes_ = bytes;
  text->length_ += tail.length_;
  text->hash_ = 0;
  return Ref<Str>::adopt(text);
}

std::size_t Str::hash() const {
  if (hash_ == 0) hash_ = std::hash<std::string_view>()(view());
  return hash_;
}

std::size_t Str::offsetOf(std::int64_t index) const {
  if (isAscii()) return index;
  std::int64_t at = lastIndex_;
  std::size_t offset = lastOffset_;
  if (index < at - index) at = 0, offset = 0;
  if (length_ - index < index - at) at = length_, offset = bytes_;
  for (; at < index; ++at) offset += widthOfCodePoint(view()[offset]);
  while (at > index) at -= (view()[--offset] & 0xC0) != 0x80 ? 1 : 0;
  if (offset <= UINT32_MAX) lastIndex_ = index, lastOffset_ = offset;
  return offset;
}

std::int64_t countCodePoints(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

char32_t takeCodePoint(std::string_view& text) {
  const std::size_t width = widthOfCodePoint(text.front());
  char32_t codePoint = static_cast<unsigned char>(text.front()) & (width == 1 ? 0x7F : 0x7F >> width);
  for (const char byte : text.substr(1, width - 1)) codePoint = codePoint << 6U | (byte & 0x3F);
  text.remove_prefix(width);
  return codePoint;
}

void appendCodePoint(std::string& text, char32_t codePoint) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(),
              bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(codePoint), bytes.data()));
}

bool isSpace(char32_t codePoint) {
  if (codePoint < 0x80) return (codePoint >= 9 && codePoint <= 13) || (codePoint >= 28 && codePoint <= 32);
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(codePoint));
  return codePoint == 0x85 || (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

Ref<Str> decodeLeniently(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    utf8proc_int32_t codePoint = 0;
    const auto width =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), &codePoint);
    appendCodePoint(text, width > 0 ? codePoint : 0xFFFD);
    bytes.remove_prefix(width > 0 ? width : 1);
  }
  return Str::make(text);
}

}  // namespace taper::rt
