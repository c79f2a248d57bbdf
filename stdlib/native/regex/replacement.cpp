#include "stdlib/native/regex/replacement.h"

#include <algorithm>

#include "runtime/error.h"
#include "runtime/repr.h"
#include "runtime/str.h"
#include "stdlib/native/regex/scanner.h"

namespace taper::regex {
namespace {

std::size_t takeGroup(Scanner& scanner, const Syntax& syntax) {
  const bool isBracketed = scanner.accept('g');
  if (isBracketed && !scanner.accept('<')) Scanner::fail("missing <", scanner.position);
  const std::size_t start = scanner.position;
  const std::string name = isBracketed ? scanner.takeName('>', "group name") : scanner.takeRun(kDigits, 2);
  if (rt::isIdentifier(name)) {
    const auto found = std::ranges::find(syntax.groupNames, name);
    if (found == syntax.groupNames.end())
      rt::raise(rt::ErrorKind::IndexError, "unknown group name {}", rt::quote(name));
    return found - syntax.groupNames.begin();
  }
  if (name.find_first_not_of(kDigits) != std::string::npos)
    Scanner::fail("bad character in group name " + rt::quote(name), start);
  const std::size_t number = std::strtoull(name.c_str(), nullptr, 10);
  if (number > syntax.groupCount()) Scanner::fail("invalid group reference " + name, start);
  return number;
}

}  // namespace

Replacement::Replacement(const rt::Value& source, const Syntax& syntax) {
  if (source.is(rt::Tag::Str) == syntax.isBinary)
    rt::raise(rt::ErrorKind::TypeError, "a pattern and its replacement must both be str or both be bytes");
  if (contentsOf(source).find('\\') == std::string_view::npos) {
    texts_.back() = contentsOf(source);
    return;
  }
  Scanner scanner(source);
  const auto add = [&](char32_t c) {
    syntax.isBinary ? texts_.back().push_back(static_cast<char>(c)) : rt::appendCodePoint(texts_.back(), c);
  };
  while (!scanner.atEnd()) {
    if (!scanner.accept('\\') || scanner.isNext("\\")) {
      add(scanner.take());
    } else if (scanner.atEnd()) {
      Scanner::fail("bad escape (end of pattern)", scanner.position - 1);
    } else if (scanner.isAtOctalEscape()) {
      add(scanner.takeOctalEscape());
    } else if (scanner.isNext("g123456789")) {
      groups_.push_back(takeGroup(scanner, syntax));
      texts_.emplace_back();
    } else {
      const char32_t c = scanner.take();
      const std::optional<char32_t> control = Scanner::controlCharacter(c);
      if (!control && c < 0x80 && rt::isAlpha(c))
        Scanner::fail(fmt::format("bad escape \\{}", static_cast<char>(c)), scanner.position - 2);
      if (!control) add('\\');
      add(control.value_or(c));
    }
  }
}

void Replacement::appendTo(std::string& out, std::string_view subject, std::span<const Span> groups) const {
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    const Span& group = groups[groups_[index]];
    out += texts_[index];
    if (group.start >= 0) out += subject.substr(group.firstByte, group.endByte - group.firstByte);
  }
  out += texts_.back();
}

}  // namespace taper::regex
