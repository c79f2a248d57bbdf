#include "stdlib/native/regex/syntax.h"

#include <algorithm>
#include <map>

#include "lang/character_names.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/repr.h"
#include "runtime/str.h"
#include "stdlib/native/regex/scanner.h"

namespace taper::regex {
namespace {

using Form = Node::Form;

enum Flag : std::uint16_t {
  kIgnoreCase = 2,
  kLocale = 4,
  kMultiline = 8,
  kDotAll = 16,
  kUnicode = 32,
  kVerbose = 64,
  kAscii = 256,
};

// Each letter's position is its flag's bit, less one.
constexpr std::string_view kFlagLetters = "iLmsux?a";
constexpr std::string_view kClassLetters = "dDsSwW";

Node anchor(std::string_view spelling) { return {.form = Form::Anchor, .anchor = spelling}; }

class Parser : Scanner {
 public:
  Parser(const rt::Value& pattern, unsigned flags) : Scanner(pattern), flags_(flags) {}

  Syntax run() {
    syntax_.root = choice();
    if (!atEnd()) fail("unbalanced parenthesis", position);
    if ((flags_ & (isBinary() ? kUnicode : kLocale)) != 0 || (has(kAscii) && has(kUnicode)))
      rt::raise(rt::ErrorKind::ValueError, "these flags do not suit a {} pattern", isBinary() ? "bytes" : "str");
    if (hasLineAnchors_ && syntax_.endsBeforeFinalNewline) refuse("a $ without MULTILINE beside a ^ or $ with it", 0);
    syntax_.isBinary = isBinary();
    syntax_.flags = isAsciiOnly() ? flags_ : flags_ | kUnicode;
    return std::move(syntax_);
  }

 private:
  bool has(Flag flag) const { return (flags_ & flag) != 0; }
  bool isAsciiOnly() const { return isBinary() || has(kAscii); }

  [[noreturn]] static void refuse(std::string_view feature, std::size_t at) {
    fail(fmt::format("{} is not supported, because patterns run in linear time", feature), at);
  }

  Node choice() {
    const rt::NestingGuard guard;
    Node node{Form::Choice, {sequence()}};
    while (accept('|')) {
      admitsGlobalFlags_ = false;
      node.children.push_back(sequence());
    }
    return node.children.size() == 1 ? std::move(node.children.front()) : std::move(node);
  }

  Node sequence() {
    Node node;
    for (skipLayout(); !atEnd() && !isNext("|)"); skipLayout()) {
      const std::size_t start = position;
      if (std::optional<Node> repeat = quantifier()) {
        if (node.children.empty() || node.children.back().form == Form::Anchor) fail("nothing to repeat", start);
        if (node.children.back().form == Form::Repeat) fail("multiple repeat", start);
        repeat->isLazy = accept('?');
        if (!repeat->isLazy && isNext("+")) refuse("a possessive quantifier", start);
        repeat->children.push_back(std::move(node.children.back()));
        node.children.back() = std::move(*repeat);
      } else if (std::optional<Node> item = atom()) {
        admitsGlobalFlags_ = false;
        node.children.push_back(std::move(*item));
      }
    }
    return node;
  }

  void skipLayout() {
    while (has(kVerbose) && isNext(" \t\n\r\v\f#")) {
      if (take() != '#') continue;
      while (!atEnd() && !isNext("\n")) take();
    }
  }

  std::optional<Node> quantifier() {
    const auto between = [](std::int64_t least, std::int64_t most) {
      return Node{.form = Form::Repeat, .least = least, .most = most};
    };
    if (accept('*')) return between(0, Node::kUnbounded);
    if (accept('+')) return between(1, Node::kUnbounded);
    if (accept('?')) return between(0, 1);
    const std::size_t start = position;
    if (!isNext("{") || isNext("}", 1)) return std::nullopt;
    take();
    const std::string least = takeRun(kDigits);
    const std::string most = accept(',') ? takeRun(kDigits) : least;
    if (!accept('}')) {
      position = start;
      return std::nullopt;
    }
    const Node repeat = between(least.empty() ? 0 : count(least), most.empty() ? Node::kUnbounded : count(most));
    if (repeat.least > repeat.most) fail("min repeat greater than max repeat", start + 1);
    return repeat;
  }

  static std::int64_t count(const std::string& digits) {
    const std::int64_t number = std::strtoll(digits.c_str(), nullptr, 10);
    if (number >= UINT32_MAX) rt::raise(rt::ErrorKind::OverflowError, "the repetition number is too large");
    return number;
  }

  // Nothing for a comment or for flags.
  std::optional<Node> atom() {
    switch (const char32_t c = take()) {
      case '(': return group(position - 1);
      case '[': return bracket(position - 1);
      case '\\': return escape();
      case '.': return accepting(has(kDotAll) ? CharacterSet{{}, 0, true} : CharacterSet{{{'\n', '\n'}}, 0, true});
      case '^': hasLineAnchors_ |= has(kMultiline); return anchor(has(kMultiline) ? "(?m:^)" : "\\A");
      case '$': (has(kMultiline) ? hasLineAnchors_ : syntax_.endsBeforeFinalNewline) = true; return anchor("(?m:$)");
      default: return accepting({{{c, c}}});
    }
  }

  Node accepting(CharacterSet set) {
    if (has(kIgnoreCase)) set.addOtherCases(isAsciiOnly());
    return {.form = Form::Set, .index = intern(std::move(set))};
  }

  std::size_t intern(CharacterSet set) {
    set.normalise();
    const auto [known, isNew] = setIndices_.emplace(set, syntax_.sets.size());
    if (isNew) syntax_.sets.push_back(std::move(set));
    return known->second;
  }

  Node escape() {
    if (accept('A')) return anchor("\\A");
    if (accept('Z')) return anchor("\\z");
    if (isNext(kDigits) && !isAtOctalEscape()) refuse("a back-reference", position - 1);
    CharacterSet set;
    if (isNext("bB")) {
      set.addClass('w', isAsciiOnly());
      const std::size_t words = intern(set);
      if (syntax_.wordSet.value_or(words) != words) refuse("an ASCII \\b beside a Unicode one", position - 1);
      syntax_.wordSet = words;
      return anchor(take() == 'b' ? "\\b" : "\\B");
    }
    if (const std::optional<char32_t> c = escapeInto(set)) set.ranges.push_back({*c, *c});
    return accepting(std::move(set));
  }

  // Adds a class to the set, or returns a character.
  std::optional<char32_t> escapeInto(CharacterSet& set) {
    const std::size_t start = position - 1;
    if (atEnd()) fail("bad escape (end of pattern)", start);
    if (isNext(kClassLetters)) {
      set.addClass(take(), isAsciiOnly());
      return std::nullopt;
    }
    if (isNext(kOctalDigits)) return takeOctalEscape();
    if (isNext(isBinary() ? "x" : "xuU")) return hexEscape(start);
    if (!isBinary() && accept('N')) {
      if (!accept('{')) fail("missing {", position);
      const std::string name = takeName('}', "character name");
      if (const std::optional<char32_t> named = lang::characterNamed(name)) return named;
      fail("undefined character name " + rt::quote(name), start);
    }
    const char32_t c = take();
    if (c >= 0x80 || !rt::isAlphanumeric(c)) return c;
    if (const std::optional<char32_t> control = controlCharacter(c)) return control;
    fail(fmt::format("bad escape \\{}", static_cast<char>(c)), start);
  }

  char32_t hexEscape(std::size_t start) {
    const auto letter = static_cast<char>(take());
    const std::size_t size = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
    const std::string digits = takeRun("0123456789abcdefABCDEF", size);
    if (digits.size() < size) fail(fmt::format("incomplete escape \\{}{}", letter, digits), start);
    const auto value = std::stoul(digits, nullptr, 16);
    if (value > rt::kLastCodePoint) fail(fmt::format("bad escape \\{}{}", letter, digits), start);
    return value;
  }

  Node bracket(std::size_t start) {
    CharacterSet set{.isNegated = accept('^')};
    const auto member = [&] {
      if (atEnd()) fail("unterminated character set", start);
      return accept('\\') ? escapeInto(set) : take();
    };
    do {
      const std::size_t at = position;
      const std::optional<char32_t> first = member();
      std::optional<char32_t> last = first;
      if (!isNext("]", 1) && accept('-')) {
        last = member();
        if (!first || !last || *last < *first) fail("bad character range", at);
      }
      if (first) set.ranges.push_back({*first, *last});
    } while (!accept(']'));
    return accepting(std::move(set));
  }

  std::optional<Node> group(std::size_t start) {
    if (!accept('?')) return capture("", start);
    if (isNext("=!")) refuse("look-around (a look-ahead)", start);
    if (isNext("<") && isNext("=!", 1)) refuse("look-around (a look-behind)", start);
    if (isNext("P") && isNext("=", 1)) refuse("a back-reference", start);
    if (isNext("(")) refuse("a conditional back-reference", start);
    if (isNext(">")) refuse("an atomic group", start);
    if (accept('#')) {
      while (!atEnd() && !isNext(")")) take();
      if (!accept(')')) fail("missing ), unterminated comment", start);
      return std::nullopt;
    }
    if (isNext("P") && isNext("<", 1)) {
      position += 2;
      const std::string name = takeName('>', "group name");
      if (!rt::isIdentifier(name)) fail("bad character in group name " + rt::quote(name), start + 4);
      if (std::ranges::count(syntax_.groupNames, name) != 0)
        fail("redefinition of group name " + rt::quote(name), start + 4);
      return capture(name, start);
    }
    return flagged(start);
  }

  unsigned takeFlags(std::string_view letters) {
    unsigned flags = 0;
    for (const char letter : takeRun(letters)) flags |= 2U << kFlagLetters.find(letter);
    return flags;
  }

  std::optional<Node> flagged(std::size_t start) {
    const unsigned added = takeFlags(isBinary() ? "iLmsxa" : "imsuxa");
    if (added != 0 && accept(')')) {
      if (!admitsGlobalFlags_) fail("global flags not at the start of the expression", start);
      flags_ |= added;
      return std::nullopt;
    }
    const unsigned removed = accept('-') ? takeFlags("imsx") : 0;
    if (!accept(':')) fail(atEnd() ? "unexpected end of pattern" : "unknown extension or flag", position);
    const unsigned outer = flags_;
    flags_ = (outer | added) & ~removed & ~((added & kUnicode) != 0 ? kAscii : 0U);
    Node node{Form::Sequence, {enclosed(start)}};
    flags_ = outer;
    return node;
  }

  Node capture(std::string name, std::size_t start) {
    const std::size_t number = syntax_.groupNames.size();
    syntax_.groupNames.push_back(std::move(name));
    Node node{Form::Group, {enclosed(start)}, number};
    syntax_.closingOrder.push_back(number);
    return node;
  }

  Node enclosed(std::size_t start) {
    admitsGlobalFlags_ = false;
    Node node = choice();
    if (!accept(')')) fail("missing ), unterminated subpattern", start);
    return node;
  }

  Syntax syntax_;
  std::map<CharacterSet, std::size_t> setIndices_;
  unsigned flags_;
  bool admitsGlobalFlags_ = true;
  bool hasLineAnchors_ = false;
};

}  // namespace

Syntax parse(const rt::Value& pattern, unsigned flags) { return Parser(pattern, flags).run(); }

}  // namespace taper::regex
