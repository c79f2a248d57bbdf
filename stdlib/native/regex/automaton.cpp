#include "stdlib/native/regex/automaton.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "stdlib/native/regex/empty_matches.h"
#include "stdlib/native/regex/scanner.h"

namespace taper::regex {
namespace {

using Form = Node::Form;

// RE2's limit on the product of nested counts.
constexpr std::int64_t kMostRepeats = 1000;
constexpr std::size_t kLongestSpelling = 16 << 20;
constexpr std::int64_t kMostMemory = 128 << 20;

[[noreturn]] void failTooLarge() { Scanner::fail("the pattern is too large", 0); }

class Speller {
 public:
  Speller(const Syntax& syntax, const Alphabet* alphabet) {
    for (const CharacterSet& set : syntax.sets) {
      std::array<bool, 256> members{};
      for (char32_t c = 0; !alphabet && c < (syntax.isBinary ? 0x100U : 0x80U); ++c) members[c] = set.contains(c);
      sets_.push_back(alphabet ? alphabet->spell(set) : spellBytes(members));
    }
  }

  void write(const Node& node, std::int64_t repeatsLeft) {
    if (text.size() > kLongestSpelling) failTooLarge();
    switch (node.form) {
      case Form::Set: text += sets_[node.index]; break;
      case Form::Anchor: text += node.anchor; break;
      case Form::Repeat: writeRepeat(node, repeatsLeft); break;
      case Form::Sequence:
        for (const Node& child : node.children) write(child, repeatsLeft);
        break;
      case Form::Group:
        groupOfCapture.push_back(node.index);
        text += '(';
        write(node.children.front(), repeatsLeft);
        text += ')';
        break;
      case Form::Choice:
        text += node.children.empty() ? "(?:" + spellBytes({}) : "(?:";
        for (const Node& child : node.children) {
          if (&child != node.children.data()) text += '|';
          write(child, repeatsLeft);
        }
        text += "){1}";  // As in spellBytes: A|a must not be merged into an outer choice.
    }
  }

  std::string text;
  std::vector<std::size_t> groupOfCapture{0};

 private:
  void writeRepeat(const Node& node, std::int64_t repeatsLeft) {
    if (const std::optional<Node> plain = withoutEmptyIterations(node)) return write(*plain, repeatsLeft);
    // A count that is too large for RE2 is written in instalments.
    const bool isUnbounded = node.most == Node::kUnbounded;
    for (std::int64_t least = node.least, most = node.most; most > 0;) {
      if (text.size() > kLongestSpelling) failTooLarge();
      const bool isLast = isUnbounded && least <= repeatsLeft;
      const std::int64_t fewest = std::min(least, repeatsLeft);
      const std::int64_t count = isLast ? fewest : std::min(most, repeatsLeft);
      text += "(?:";
      write(node.children.front(), repeatsLeft / std::max<std::int64_t>(count, 1));
      text += fmt::format("){{{},{}}}{}", fewest, isLast ? "" : std::to_string(count), node.isLazy ? "?" : "");
      least -= fewest;
      most = isLast ? 0 : most - count;
    }
  }

  std::vector<std::string> sets_;
};

}  // namespace

Automaton::Automaton(const Syntax& syntax, const Node& root, const Alphabet* alphabet, bool searches)
    : width_(alphabet ? alphabet->width() : 1), skipsCodes_(searches && width_ > 1) {
  Speller speller(syntax, alphabet);
  // Left to itself, RE2 would also look for matches that start inside a wide code.
  if (skipsCodes_) speller.text = fmt::format("(?:.{{{}}})*?", width_);
  speller.write(skipsCodes_ ? Node{Form::Group, {root}} : root, kMostRepeats);
  groupOfCapture_ = std::move(speller.groupOfCapture);

  RE2::Options options(RE2::Latin1);
  options.set_dot_nl(true);
  options.set_log_errors(false);
  options.set_max_mem(kMostMemory);
  engine_ = std::make_unique<RE2>(speller.text, options);
  if (!engine_->ok()) failTooLarge();
}

Automaton::~Automaton() = default;

bool Automaton::match(std::string_view codes, std::int64_t start, Anchoring anchoring, std::span<Span> groups) const {
  thread_local std::vector<re2::StringPiece> captures;
  captures.resize(groupOfCapture_.size());
  const RE2::Anchor anchor = anchoring == Anchoring::Both                   ? RE2::ANCHOR_BOTH
                             : anchoring == Anchoring::Start || skipsCodes_ ? RE2::ANCHOR_START
                                                                            : RE2::UNANCHORED;
  if (!engine_->Match({codes.data(), codes.size()}, start * width_, codes.size(), anchor, captures.data(),
                      static_cast<int>(captures.size()))) {
    return false;
  }
  std::ranges::fill(groups, Span());
  for (std::size_t index = 0; index < captures.size(); ++index) {
    if (!captures[index].data()) continue;
    const std::int64_t first = (captures[index].data() - codes.data()) / width_;
    const std::int64_t end = first + captures[index].size() / width_;
    Span& group = groups[groupOfCapture_[index]];
    if (std::pair(end, first) > std::pair(group.end, group.start)) group = {first, end};
  }
  return true;
}

}  // namespace taper::regex
