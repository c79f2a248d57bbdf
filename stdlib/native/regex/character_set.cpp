#include "stdlib/native/regex/character_set.h"

#include <algorithm>
#include <map>

#include "runtime/str.h"

namespace taper::regex {
namespace {

constexpr char32_t kLastCased = 0x1E943;

// For each letter that has them, the letters that match it when case is ignored.
const std::multimap<char32_t, char32_t>& otherCases() {
  static const auto table = [] {
    std::map<std::string, std::vector<char32_t>> families;
    for (char32_t letter = 0; letter <= kLastCased; ++letter) {
      if (rt::simpleLowercase(letter) == letter && rt::simpleUppercase(letter) == letter && !rt::isLowercase(letter))
        continue;
      std::string capital;
      rt::appendUppercase(capital, rt::simpleLowercase(letter));
      families[capital].push_back(letter);
    }
    std::multimap<char32_t, char32_t> pairs;
    for (const auto& [capital, family] : families) {
      for (const char32_t letter : family) {
        for (const char32_t other : family) {
          if (other != letter) pairs.emplace(letter, other);
        }
      }
    }
    return pairs;
  }();
  return table;
}

// The ASCII letters have few relatives, so most patterns never need the table.
void addCasesOfAscii(std::vector<rt::CodeRange>& ranges, char32_t letter, bool asciiOnly) {
  if (!rt::isAlpha(letter)) return;
  ranges.push_back({letter ^ 0x20U, letter ^ 0x20U});
  if (asciiOnly) return;
  if ((letter | 0x20U) == 'i') ranges.push_back({U'\u0130', U'\u0131'});
  if ((letter | 0x20U) == 'k') ranges.push_back({U'\u212A', U'\u212A'});
  if ((letter | 0x20U) == 's') ranges.push_back({U'\u017F', U'\u017F'});
}

}  // namespace

Kind kindOf(char32_t codePoint) {
  if (rt::isDecimal(codePoint)) return kDigit;
  if (codePoint == '_' || rt::isAlphanumeric(codePoint)) return kLetter;
  return rt::isSpace(codePoint) ? kSpace : kOther;
}

void CharacterSet::addClass(char32_t name, bool asciiOnly) {
  const bool isComplement = name < 'a';
  name |= 0x20U;
  if (!asciiOnly) {
    const unsigned named = name == 'd' ? 1U << kDigit : name == 's' ? 1U << kSpace : 1U << kDigit | 1U << kLetter;
    kinds |= isComplement ? named ^ ((1U << kKindCount) - 1) : named;
    return;
  }
  using Ranges = std::vector<rt::CodeRange>;
  const Ranges named = name == 'd'   ? Ranges{{'0', '9'}}
                       : name == 's' ? Ranges{{'\t', '\r'}, {' ', ' '}}
                                     : Ranges{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
  char32_t next = 0;
  for (const rt::CodeRange& range : named) {
    ranges.push_back(isComplement ? rt::CodeRange{next, range.first - 1} : range);
    next = range.last + 1;
  }
  if (isComplement) ranges.push_back({next, rt::kLastCodePoint});
}

void CharacterSet::addOtherCases(bool asciiOnly) {
  for (const auto [first, last] : std::vector(ranges)) {
    for (char32_t letter = first; letter <= std::min<char32_t>(last, 'z'); ++letter)
      addCasesOfAscii(ranges, letter, asciiOnly);
    if (asciiOnly || last < 0x80) continue;
    for (auto pair = otherCases().lower_bound(first); pair != otherCases().end() && pair->first <= last; ++pair)
      ranges.push_back({pair->second, pair->second});
  }
}

void CharacterSet::normalise() {
  std::ranges::sort(ranges);
  std::vector<rt::CodeRange> merged;
  for (const rt::CodeRange& range : ranges) {
    if (merged.empty() || merged.back().last + 1 < range.first) merged.push_back(range);
    merged.back().last = std::max(merged.back().last, range.last);
  }
  ranges = std::move(merged);
}

bool CharacterSet::contains(char32_t codePoint) const {
  const auto range = std::ranges::lower_bound(ranges, codePoint, {}, &rt::CodeRange::last);
  return ((range != ranges.end() && range->first <= codePoint) || (kinds != 0 && hasKind(kindOf(codePoint)))) !=
         isNegated;
}

}  // namespace taper::regex
