#include "stdlib/native/regex/alphabet.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "runtime/text/pieces.h"
#include "stdlib/native/regex/scanner.h"

namespace taper::regex {
namespace {

constexpr std::size_t kNoClass = SIZE_MAX;
constexpr char32_t kLongestCheckedInterval = 64;
constexpr std::size_t kMostClasses = 1 << 16;

}  // namespace

std::string spellBytes(const std::array<bool, 256>& members) {
  std::string ranges;
  for (std::size_t first = 0; first < members.size(); ++first) {
    if (!members[first]) continue;
    std::size_t last = first;
    while (last + 1 < members.size() && members[last + 1]) ++last;
    ranges += fmt::format("\\x{:02x}-\\x{:02x}", first, last);
    first = last;
  }
  if (ranges.empty()) return "[^\\x00-\\xff]";
  // RE2 reads [Aa] as a literal that ignores case, and loses one case when it merges that with an alternative.
  return std::ranges::count(members, true) == 2 ? fmt::format("[{}]{{1}}", ranges) : fmt::format("[{}]", ranges);
}

Alphabet::Alphabet(const Syntax& syntax) {
  std::vector<CharacterSet> sets = syntax.sets;
  sets.push_back({{{'\n', '\n'}}});
  divide(sets);
  for (char32_t c = 0; c < ofSmall_.size(); ++c) ofSmall_[c] = ofCell_[cellOf(c)];
  assignCodes(syntax);
}

std::size_t Alphabet::intervalOf(char32_t codePoint) const {
  return std::ranges::upper_bound(starts_, codePoint) - starts_.begin() - 1;
}

std::vector<std::size_t> Alphabet::cellsListedIn(const CharacterSet& set) const {
  std::vector<std::size_t> cells;
  const auto add = [&](std::size_t first, std::size_t end, bool ofListedKinds) {
    for (std::size_t cell = first; cell < end; ++cell) {
      if (ofCell_[cell] != kNoClass && set.hasKind(cell % kKindCount) == ofListedKinds) cells.push_back(cell);
    }
  };
  if (set.kinds != 0) add(0, ofCell_.size(), true);
  for (const auto [first, last] : set.ranges)
    add(intervalOf(first) * kKindCount, (intervalOf(last) + 1) * kKindCount, false);
  return cells;
}

void Alphabet::divide(const std::vector<CharacterSet>& sets) {
  starts_ = {0, rt::kLastCodePoint + 1};
  for (const CharacterSet& set : sets) {
    for (const auto [first, last] : set.ranges) starts_.insert(starts_.end(), {first, last + 1});
  }
  std::ranges::sort(starts_);
  starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());

  ofCell_.assign((starts_.size() - 1) * kKindCount, 0);
  for (std::size_t interval = 0; interval + 1 < starts_.size(); ++interval) {
    if (starts_[interval + 1] - starts_[interval] > kLongestCheckedInterval) continue;
    std::fill_n(&ofCell_[interval * kKindCount], kKindCount, kNoClass);
    for (char32_t c = starts_[interval]; c < starts_[interval + 1]; ++c) ofCell_[interval * kKindCount + kindOf(c)] = 0;
  }

  // Each set moves its part of every class to a new one.
  std::size_t nextClass = 1;
  for (const CharacterSet& set : sets) {
    std::unordered_map<std::size_t, std::size_t> moved;
    for (const std::size_t cell : cellsListedIn(set))
      ofCell_[cell] = moved.emplace(ofCell_[cell], nextClass++).first->second;
  }
  std::unordered_map<std::size_t, std::size_t> dense;
  for (std::size_t& each : ofCell_) {
    if (each != kNoClass) each = dense.emplace(each, dense.size()).first->second;
  }
  if (dense.size() > kMostClasses) Scanner::fail("the pattern is too large", 0);
  edges_.resize(dense.size());
}

std::vector<bool> Alphabet::classesIn(const CharacterSet& set) const {
  std::vector<bool> members(edges_.size(), set.isNegated);
  for (const std::size_t cell : cellsListedIn(set)) members[ofCell_[cell]] = !set.isNegated;
  return members;
}

void Alphabet::assignCodes(const Syntax& syntax) {
  const std::vector<bool> isWord = classesIn(syntax.wordSet ? syntax.sets[*syntax.wordSet] : CharacterSet());
  std::string wordCodes;
  std::string otherCodes;
  for (char32_t code = 0; code <= 0xFF; ++code) {
    if (code != '\n') (syntax.wordSet && code < 0x80 && kindOf(code) <= kLetter ? wordCodes : otherCodes) += code;
  }
  const std::size_t words = std::ranges::count(isWord, true);
  if (words > wordCodes.size() || edges_.size() - words > otherCodes.size()) width_ = kWide;
  for (std::size_t index = 0; index < edges_.size(); ++index) {
    std::string& spare = isWord[index] ? wordCodes : otherCodes;
    edges_[index] = spare.back();
    if (width_ == 1) spare.pop_back();
  }
  if (!syntax.endsBeforeFinalNewline) edges_[ofSmall_['\n']] = '\n';
}

void Alphabet::encode(std::string_view subject, bool isUtf8, std::string& codes) const {
  codes.resize(subject.size() * width_);
  char* next = codes.data();
  while (!subject.empty()) {
    const char32_t c = isUtf8 ? rt::TextAlphabet::take(subject) : rt::ByteAlphabet::take(subject);
    const std::size_t index = c < ofSmall_.size() ? ofSmall_[c] : ofCell_[cellOf(c)];
    *next++ = edges_[index];
    if (width_ == kWide)
      next =
          std::ranges::copy(std::array{static_cast<char>(index >> 8U), static_cast<char>(index), edges_[index]}, next)
              .out;
  }
  codes.resize(next - codes.data());
}

std::string Alphabet::spell(const CharacterSet& set) const {
  const std::vector<bool> members = classesIn(set);
  if (width_ == 1) {
    std::array<bool, 256> codes{};
    for (std::size_t index = 0; index < members.size(); ++index) codes[edges_[index] & 0xFF] = members[index];
    codes['\n'] = members[ofSmall_['\n']];
    return spellBytes(codes);
  }
  std::string choices;
  for (std::size_t high = 0; high * 256 < members.size(); ++high) {
    std::array<bool, 256> lows{};
    std::copy_n(members.begin() + high * 256, std::min(lows.size(), members.size() - high * 256), lows.begin());
    if (std::ranges::count(lows, true) != 0)
      choices += fmt::format("{}\\x{:02x}{}", choices.empty() ? "" : "|", high, spellBytes(lows));
  }
  return choices.empty() ? spellBytes({}) : fmt::format(".(?:{}).", choices);
}

}  // namespace taper::regex
