#include "lang/source.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>

namespace taper::lang {
namespace {

constexpr std::size_t kLargestFile = std::size_t{64} << 20U;
constexpr char32_t kReplacement = 0xFFFD;

// Bytes 0x80 to 0x9F of Windows-1252. Zero marks one that has no meaning.
constexpr std::array<char16_t, 32> kWindows1252 = {0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                                   0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0,      0x017D, 0,
                                                   0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                                   0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};

enum class Encoding : std::uint8_t { Utf8, Ascii, Latin1, Windows1252, Unknown };

// The name in a PEP 263 comment on one of the first two lines, in lower case and without punctuation.
std::string declaredEncoding(std::string_view bytes) {
  for (int number = 0; number < 2 && !bytes.empty(); ++number) {
    const std::string_view line = bytes.substr(0, bytes.find_first_of("\r\n"));
    bytes.remove_prefix(line.size());
    bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : bytes.empty() ? 0 : 1);
    const std::size_t first = line.find_first_not_of(" \t\f");
    if (first == std::string_view::npos) continue;
    if (line[first] != '#') break;
    const std::size_t key = std::min(line.find("coding:"), line.find("coding="));
    if (key == std::string_view::npos) continue;
    std::string name;
    for (std::size_t at = line.find_first_not_of(" \t", key + 7); at < line.size(); ++at) {
      const auto c = static_cast<unsigned char>(line[at]);
      if (std::isalnum(c) != 0) {
        name += static_cast<char>(std::tolower(c));
      } else if (c != '-' && c != '_' && c != '.') {
        break;
      }
    }
    return name;
  }
  return {};
}

Encoding encodingNamed(std::string_view name) {
  for (const std::string_view lineEnds : {"unix", "dos", "mac"}) {  // Emacs adds these.
    if (name.ends_with(lineEnds) && name != lineEnds) name.remove_suffix(lineEnds.size());
  }
  if (name.empty() || name.starts_with("utf8")) return Encoding::Utf8;
  if (name == "ascii" || name == "usascii") return Encoding::Ascii;
  if (name == "latin1" || name == "isolatin1" || name == "iso88591" || name == "l1") return Encoding::Latin1;
  if (name == "cp1252" || name == "windows1252") return Encoding::Windows1252;
  return Encoding::Unknown;
}

// "UTF-16" or "UTF-32", by its byte-order mark or by the zeros around the first two characters. Empty for the rest.
std::string_view wideEncoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32";
  const auto isZero = [&](std::size_t at) { return bytes[at] == '\0'; };
  const bool alternates =
      bytes.size() >= 4 && isZero(0) == isZero(2) && isZero(1) == isZero(3) && isZero(0) != isZero(1);
  return alternates || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ? "UTF-16" : "";
}

// Takes one character that is not ASCII from the front of `bytes`. Zero if the encoding has no such character.
char32_t takeCharacter(std::string_view& bytes, Encoding encoding) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  if (encoding == Encoding::Utf8) {
    utf8proc_int32_t decoded = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()),
                                         static_cast<utf8proc_ssize_t>(bytes.size()), &decoded);
    bytes.remove_prefix(length > 0 ? length : 1);
    return length > 0 ? decoded : 0;
  }
  bytes.remove_prefix(1);
  if (encoding == Encoding::Windows1252 && lead < 0xA0) return kWindows1252[lead - 0x80];
  return encoding == Encoding::Ascii ? 0 : lead;
}

}  // namespace

std::string_view Span::text() const { return file ? file->text().substr(begin, end - begin) : std::string_view(); }

Span Span::original() const { return file && file->provenance() ? file->provenance()->placeOf(begin) : *this; }

SourceFile::SourceFile(std::string path, std::string_view generated, std::unique_ptr<Provenance> provenance)
    : SourceFile(std::move(path), generated) {
  provenance_ = std::move(provenance);
}

SourceFile::SourceFile(std::string path, std::string_view bytes, Origin origin)
    : path_(std::move(path)), origin_(origin) {
  decode(bytes);
  lineStarts_.push_back(0);
  for (std::size_t at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
    lineStarts_.push_back(at + 1);
  }
}

void SourceFile::decode(std::string_view bytes) {
  if (bytes.size() > kLargestFile) {
    fault_ = {0, fmt::format("this file is larger than {} MiB, the limit for source code", kLargestFile >> 20U)};
    return;
  }
  if (const std::string_view wide = wideEncoding(bytes); !wide.empty()) {
    fault_ = {0, fmt::format("this file is {}; save it as UTF-8", wide)};
    return;
  }
  const bool isMarked = bytes.starts_with("\xEF\xBB\xBF");
  if (isMarked) bytes.remove_prefix(3);
  const std::string declared = declaredEncoding(bytes);
  const Encoding encoding = encodingNamed(declared);
  if (encoding == Encoding::Unknown) {
    fault_ = {0, fmt::format("unknown encoding '{}'; save the file as UTF-8", declared)};
  } else if (isMarked && encoding != Encoding::Utf8) {
    fault_ = {0, fmt::format("this file has UTF-8's byte-order mark, but its coding comment says '{}'", declared)};
  }

  text_.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto lead = static_cast<unsigned char>(bytes.front());
    if (lead == '\r') {
      bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : 1);
      text_ += '\n';
    } else if (lead != 0 && lead < 0x80) {
      bytes.remove_prefix(1);
      text_ += static_cast<char>(lead);
    } else {
      const char32_t character = takeCharacter(bytes, encoding);
      if (character == 0 && !fault_) {
        fault_ = {static_cast<std::uint32_t>(text_.size()),
                  lead == 0
                      ? "source code cannot contain null bytes"
                      : fmt::format("byte 0x{:02x} is not valid {}", lead, declared.empty() ? "UTF-8" : declared)};
      }
      const std::size_t start = text_.size();
      appendUtf8(text_, character != 0 ? character : kReplacement);
      for (std::size_t at = start + 1; at < text_.size(); ++at) continuations_.push_back(at);
    }
  }
}

Position SourceFile::position(std::uint32_t offset) const {
  const auto next = std::ranges::upper_bound(lineStarts_, offset);
  const std::uint32_t start = *(next - 1);
  const auto skipped =
      std::ranges::lower_bound(continuations_, offset) - std::ranges::lower_bound(continuations_, start);
  return {static_cast<std::uint32_t>(next - lineStarts_.begin()),
          offset - start - static_cast<std::uint32_t>(skipped) + 1};
}

std::string_view SourceFile::line(std::uint32_t number) const {
  const std::size_t end = number < lineStarts_.size() ? lineStarts_[number] - 1 : text_.size();
  return text().substr(0, end).substr(lineStarts_[number - 1]);
}

Address SourceFile::address(std::uint32_t number) const {
  for (std::uint32_t earlier = number; origin_ == Origin::Excerpt && earlier-- > 1;) {
    const std::string_view mark = line(earlier);
    if (!mark.starts_with(kLineMark)) continue;
    std::uint32_t first = 0;
    const auto [path, error] = std::from_chars(mark.data() + kLineMark.size(), mark.data() + mark.size(), first);
    if (error == std::errc() && path != mark.data() + mark.size())
      return {{path + 1, mark.data() + mark.size()}, first + (number - earlier - 1)};
  }
  return {path_, number};
}

std::optional<std::string> readFile(const std::string& path, std::string& problem) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string bytes;
  std::array<char, 1 << 16> chunk;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0 && bytes.size() <= kLargestFile) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    problem = std::strerror(errno);
    return std::nullopt;
  }
  return bytes;
}

void appendUtf8(std::string& text, char32_t codePoint) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(codePoint), bytes.data());
  text.append(bytes.begin(), bytes.begin() + length);
}

std::size_t countCodePoints(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace taper::lang
