#include "runtime/text/unicode.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "runtime/str.h"

namespace taper::rt {
namespace {

struct Run {
  char32_t first;
  char32_t last;
  double value;  // Of the first.
};

struct Expansion {
  char32_t from;
  char32_t to[3];  // Padded with zeros.
};

#include "runtime/text/unicode_tables.inc"

template <typename Entry, std::size_t Count>
const Entry* covering(const Entry (&table)[Count], char32_t codePoint) {
  const Entry* found = std::ranges::lower_bound(table, codePoint, {}, &Entry::last);
  return found != std::end(table) && found->first <= codePoint ? found : nullptr;
}

template <std::size_t Count>
bool isListed(const CodeRange (&table)[Count], char32_t codePoint) {
  return covering(table, codePoint) != nullptr;
}

bool expand(std::string& text, std::span<const Expansion> table, char32_t codePoint) {
  const auto found = std::ranges::lower_bound(table, codePoint, {}, &Expansion::from);
  if (found == table.end() || found->from != codePoint) return false;
  for (const char32_t part : found->to) {
    if (part != 0) appendCodePoint(text, part);
  }
  return true;
}

template <typename... Categories>
bool isIn(char32_t codePoint, Categories... categories) {
  const utf8proc_category_t category = utf8proc_category(codePoint);
  return ((category == categories) || ...);
}

bool isAsciiIn(char32_t codePoint, char32_t first, char32_t last) { return codePoint - first <= last - first; }

bool isLetterLike(char32_t codePoint) { return isAlpha(codePoint) || isIn(codePoint, UTF8PROC_CATEGORY_NL); }

bool continuesIdentifier(char32_t codePoint) {
  const bool usual = isLetterLike(codePoint) || isIn(codePoint, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_MC,
                                                     UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_PC);
  return usual != isListed(kIdentifierPartExceptions, codePoint);
}

}  // namespace

bool isAlpha(char32_t codePoint) {
  if (codePoint < 0x80) return isAsciiIn(codePoint | 0x20U, 'a', 'z');
  const utf8proc_category_t category = utf8proc_category(codePoint);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool isDecimal(char32_t codePoint) {
  return codePoint < 0x80 ? isAsciiIn(codePoint, '0', '9') : isIn(codePoint, UTF8PROC_CATEGORY_ND);
}

bool isDigit(char32_t codePoint) {
  return isDecimal(codePoint) || (codePoint >= 0x80 && isListed(kOtherDigits, codePoint));
}

bool isNumeric(char32_t codePoint) { return codePoint < 0x80 ? isDecimal(codePoint) : !!covering(kNumbers, codePoint); }

bool isAlphanumeric(char32_t codePoint) { return isAlpha(codePoint) || isNumeric(codePoint); }

bool isPrintable(char32_t codePoint) {
  const utf8proc_category_t category = utf8proc_category(codePoint);
  return codePoint == ' ' || (category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS);
}

bool isLowercase(char32_t codePoint) {
  if (codePoint < 0x80) return isAsciiIn(codePoint, 'a', 'z');
  return isIn(codePoint, UTF8PROC_CATEGORY_LL) || isListed(kOtherLowercase, codePoint);
}

bool isUppercase(char32_t codePoint) {
  if (codePoint < 0x80) return isAsciiIn(codePoint, 'A', 'Z');
  return isIn(codePoint, UTF8PROC_CATEGORY_LU) || isListed(kOtherUppercase, codePoint);
}

bool isTitlecase(char32_t codePoint) { return codePoint >= 0x80 && isIn(codePoint, UTF8PROC_CATEGORY_LT); }

bool isCased(char32_t codePoint) { return isLowercase(codePoint) || isUppercase(codePoint) || isTitlecase(codePoint); }

bool isCaseIgnorable(char32_t codePoint) {
  return isIn(codePoint, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME, UTF8PROC_CATEGORY_CF, UTF8PROC_CATEGORY_LM,
              UTF8PROC_CATEGORY_SK) ||
         isListed(kOtherCaseIgnorable, codePoint);
}

bool isIdentifier(std::string_view text) {
  if (text.empty()) return false;
  const char32_t first = takeCodePoint(text);
  if (isLetterLike(first) == isListed(kIdentifierStartExceptions, first)) return false;
  while (!text.empty()) {
    if (!continuesIdentifier(takeCodePoint(text))) return false;
  }
  return true;
}

std::optional<double> numericValue(char32_t codePoint) {
  const Run* run = covering(kNumbers, codePoint);
  return run ? std::optional(run->value + (codePoint - run->first)) : std::nullopt;
}

std::string_view eastAsianWidth(char32_t codePoint) {
  static constexpr std::array<std::string_view, 6> kNames = {"N", "Na", "A", "W", "H", "F"};
  const Run* run = covering(kWidths, codePoint);
  return kNames[run ? static_cast<std::size_t>(run->value) : 0];
}

char32_t simpleLowercase(char32_t codePoint) { return utf8proc_tolower(codePoint); }

char32_t simpleUppercase(char32_t codePoint) { return utf8proc_toupper(codePoint); }

void appendUppercase(std::string& text, char32_t codePoint) {
  if (!expand(text, kLongUppercase, codePoint)) appendCodePoint(text, simpleUppercase(codePoint));
}

void appendTitlecase(std::string& text, char32_t codePoint) {
  if (!expand(text, kLongTitlecase, codePoint)) appendCodePoint(text, utf8proc_totitle(codePoint));
}

void appendFolded(std::string& text, char32_t codePoint) {
  std::array<utf8proc_int32_t, 4> folded{};
  const auto count = utf8proc_decompose_char(codePoint, folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr);
  for (const utf8proc_int32_t part : std::span(folded).first(count)) appendCodePoint(text, part);
}

std::string escapeCodePoint(char32_t codePoint) {
  const std::uint32_t number = codePoint;
  if (number < 0x100) return fmt::format("\\x{:02x}", number);
  return number < 0x10000 ? fmt::format("\\u{:04x}", number) : fmt::format("\\U{:08x}", number);
}

}  // namespace taper::rt
