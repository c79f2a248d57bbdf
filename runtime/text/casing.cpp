#include "runtime/text/casing.h"

#include "runtime/str.h"
#include "runtime/text/pieces.h"
#include "runtime/text/unicode.h"

namespace taper::rt {
namespace {

constexpr char32_t kCapitalSigma = 0x3A3;
constexpr char32_t kFinalSigma = 0x3C2;
constexpr char32_t kDottedCapitalI = 0x130;

bool isNextToCased(std::string_view text, char32_t (*take)(std::string_view&)) {
  while (!text.empty()) {
    if (const char32_t codePoint = take(text); !isCaseIgnorable(codePoint)) return isCased(codePoint);
  }
  return false;
}

void appendLowercase(std::string& out, char32_t codePoint, std::string_view before, std::string_view after) {
  const bool endsWord =
      codePoint == kCapitalSigma && isNextToCased(before, takeLastCodePoint) && !isNextToCased(after, takeCodePoint);
  appendCodePoint(out, endsWord ? kFinalSigma : simpleLowercase(codePoint));
  if (codePoint == kDottedCapitalI) appendCodePoint(out, U'\u0307');
}

char lowerAscii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
char upperAscii(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }

}  // namespace

std::string recase(std::string_view text, Casing casing) {
  std::string out;
  out.reserve(text.size());
  bool startsWord = true;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view before = text.substr(0, text.size() - rest.size());
    if (casing <= Casing::Folded && (rest.front() & 0x80) == 0) {
      out += casing == Casing::Upper ? upperAscii(rest.front()) : lowerAscii(rest.front());
      rest.remove_prefix(1);
      continue;
    }
    const char32_t codePoint = takeCodePoint(rest);
    if (casing == Casing::Folded) {
      appendFolded(out, codePoint);
    } else if (casing == Casing::Upper || (casing == Casing::Swapped && isLowercase(codePoint))) {
      appendUppercase(out, codePoint);
    } else if (casing == Casing::Swapped && !isUppercase(codePoint)) {
      appendCodePoint(out, codePoint);
    } else if (casing >= Casing::Title && startsWord) {
      appendTitlecase(out, codePoint);
    } else {
      appendLowercase(out, codePoint, before, rest);
    }
    startsWord = casing == Casing::Title && !isCased(codePoint);
  }
  return out;
}

std::string recaseAscii(std::string_view text, Casing casing) {
  std::string out(text);
  if (casing == Casing::Lower || casing == Casing::Folded) {
    for (char& c : out) c = lowerAscii(c);
    return out;
  }
  bool startsWord = true;
  for (char& c : out) {
    const bool raised = casing == Casing::Upper || (casing == Casing::Swapped ? c == lowerAscii(c) : startsWord);
    startsWord = casing == Casing::Title && lowerAscii(c) == upperAscii(c);
    c = raised ? upperAscii(c) : lowerAscii(c);
  }
  return out;
}

bool hasCasing(std::string_view text, Casing casing) {
  bool found = false;
  for (bool inWord = false; !text.empty();) {
    const char32_t codePoint = takeCodePoint(text);
    const bool continues = std::exchange(inWord, isCased(codePoint));
    if (!inWord) continue;
    const bool wantsLower = casing == Casing::Lower || (casing == Casing::Title && continues);
    if (isLowercase(codePoint) != wantsLower || (casing == Casing::Upper && isTitlecase(codePoint))) return false;
    found = true;
  }
  return found;
}

}  // namespace taper::rt
