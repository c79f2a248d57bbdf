#include "runtime/str.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "runtime/heap.h"

namespace taper::rt {
namespace {

template <typename Word>
std::uint64_t wordAt(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Most strings are too short to repay a call.
[[gnu::always_inline]] inline void copyText(char* to, std::string_view text) {
  const std::size_t size = text.size();
  if (size > 8) {
    std::memcpy(to, text.data(), size);
  } else if (size >= 4) {
    std::memcpy(to, text.data(), 4);
    std::memcpy(to + size - 4, text.data() + size - 4, 4);
  } else if (size > 0) {
    to[0] = text[0], to[size / 2] = text[size / 2], to[size - 1] = text[size - 1];
  }
}

// Tells apart any two texts that have the same size, up to eight bytes.
[[gnu::always_inline]] inline std::uint64_t shortWord(std::string_view whole) {
  const char* const text = whole.data();
  const std::size_t size = whole.size();
  using Byte = std::uint8_t;
  if (size >= 4) return wordAt<std::uint32_t>(text) << 32U | wordAt<std::uint32_t>(text + size - 4);
  return size == 0 ? 0
                   : wordAt<Byte>(text) << 16U | wordAt<Byte>(text + size / 2) << 8U | wordAt<Byte>(text + size - 1);
}

std::uint64_t mixed(std::uint64_t bits) {
  const auto product = static_cast<unsigned __int128>(bits) * 0xD6E8FEB86659FD93U;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

}  // namespace

// Before anything else that is initialised at the start, which may make a string.
alignas(Str::kCharacterStride) [[gnu::init_priority(101)]] Str::Characters Str::characters = makeCharacters();

Str::Characters Str::makeCharacters() {
  alignas(Str) Characters all{};
  for (std::size_t code = 0; code < all.size() / kCharacterStride; ++code) {
    Str* const each = new (all.data() + code * kCharacterStride) Str(1, 1, 1);
    each->references = kImmortal;
    *each->text() = static_cast<char>(code);
    each->hash();
  }
  return all;
}

Str* Str::allocate(std::size_t bytes, std::int64_t length, std::size_t spare) {
  const std::size_t block = Heap::rounded(sizeof(Str) + bytes + spare);
  return new (allocateBlock(block)) Str(bytes, block - sizeof(Str), length);
}

Ref<Str> Str::make(std::string_view text) {
  const bool isShortAscii = text.size() <= 8 && (shortWord(text) & 0x8080808080808080U) == 0;
  return make(text, isShortAscii ? std::ssize(text) : countCodePoints(text));
}

Ref<Str> Str::make(std::string_view text, std::int64_t length) {
  if (text.size() == 1 && (text.front() & 0x80) == 0) return Ref<Str>::adopt(&character(text.front()));
  Str* const made = allocate(text.size(), length, 0);
  copyText(made->text(), text);
  return Ref<Str>::adopt(made);
}

Ref<Str> Str::concatenate(const Str& head, const Str& tail, std::size_t spare) {
  if (head.bytes_ + tail.bytes_ == 1) return make((head.bytes_ == 1 ? head : tail).view());
  Str* const made = allocate(head.bytes_ + tail.bytes_, head.length_ + tail.length_, spare);
  copyText(made->text(), head.view());
  copyText(made->text() + head.bytes_, tail.view());
  return Ref<Str>::adopt(made);
}

Ref<Str> Str::append(const Str& tail) {
  const bool isUnique = references == 1 && this != &tail && bytes_ > 0;
  if (!isUnique || bytes_ + tail.bytes_ > capacity_) return concatenate(*this, tail, isUnique ? bytes_ / 2 : 0);
  copyText(text() + bytes_, tail.view());
  bytes_ += tail.bytes_;
  length_ += tail.length_;
  hash_ = 0;
  return Ref<Str>(*this);
}

bool Str::equals(const Str& other) const {
  if (bytes_ != other.bytes_) return false;
  return bytes_ > 8 ? view() == other.view() : shortWord(view()) == shortWord(other.view());
}

std::size_t Str::hashText(std::string_view text) {
  std::uint64_t hash = text.size() * 0x9E3779B97F4A7C15U;
  for (; text.size() > 8; text.remove_prefix(8)) hash = mixed(hash ^ wordAt<std::uint64_t>(&text.front())) + hash;
  return mixed(hash ^ shortWord(text)) | 1U;
}

// They stay true when the text is extended.
struct Str::Landmarks {
  static constexpr std::int64_t kApart = 32;

  std::vector<std::size_t> offsets{0};  // As far as they have been needed.
  std::int64_t lastIndex = 0;
  std::size_t lastOffset = 0;
};

void Str::destroy() noexcept {
  if (landmarks_) [[unlikely]]
    delete landmarks_;
  freeBlock(this, sizeof(Str) + capacity_);
}

std::size_t Str::offsetOf(std::int64_t index) const {
  if (isAscii()) return index;
  const auto walk = [&](std::size_t offset, std::int64_t steps) {
    for (; steps > 0; --steps) offset += widthOfCodePoint(view()[offset]);
    while (steps < 0) steps += (view()[--offset] & 0xC0) != 0x80 ? 1 : 0;
    return offset;
  };
  if (index < Landmarks::kApart) return walk(0, index);
  if (length_ - index < Landmarks::kApart) return walk(bytes_, index - length_);
  if (!landmarks_) landmarks_ = new Landmarks;
  auto& [offsets, lastIndex, lastOffset] = *landmarks_;
  if (std::abs(index - lastIndex) >= Landmarks::kApart) {
    while (std::ssize(offsets) <= index / Landmarks::kApart) offsets.push_back(walk(offsets.back(), Landmarks::kApart));
    lastIndex = index - index % Landmarks::kApart;
    lastOffset = offsets[index / Landmarks::kApart];
  }
  return lastOffset = walk(lastOffset, index - std::exchange(lastIndex, index));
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
