#include "lang/progress.h"

#include <algorithm>
#include <string>
#include <vector>

namespace taper::lang {
namespace {

bool isLetter(unsigned char letter) { return std::isalnum(letter) || letter == '_' || letter >= 0x80; }

bool isAmong(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

// Input that is unfinished is all errors to the lexer, so this looks only at brackets, strings and comments.
class Scan {
 public:
  explicit Scan(std::string_view text) : operands{text} {
    for (bool startsLine = true; !text.empty();) {
      const std::size_t first = startsLine ? text.find_first_not_of(" \t\f\r") : std::string_view::npos;
      if (first != std::string_view::npos && text[first] != '\n' && text[first] != '#') lastLine = text;
      const char next = text.front();
      isContinued = text == "\\\n" || text == "\\";
      if (next != '#' && !std::isspace(static_cast<unsigned char>(next))) lastCharacter = next;
      if (isAmong(next, "([{")) ++brackets;
      if (isAmong(next, ")]}")) --brackets;
      startsLine = next == '\n' && brackets <= 0;
      const std::size_t length = next == '#'                   ? text.find('\n')
                                 : next == '\\'                ? 2
                                 : next == '"' || next == '\'' ? stringLength(text)
                                                               : 1;
      text.remove_prefix(std::min(length, text.size()));
      followOperand(next, text);
    }
  }

  std::string_view lastLine;               // From the start of the last logical line.
  std::vector<std::string_view> operands;  // From the start of the last operand, outside and in each open bracket.
  char lastCharacter = 0;
  int brackets = 0;
  bool isContinued = false;

 private:
  void followOperand(char passed, std::string_view rest) {
    if (isAmong(passed, "([{")) {
      operands.push_back(rest);
    } else if (isAmong(passed, ")]}") && operands.size() > 1) {
      operands.pop_back();
    } else if (!isLetter(passed) && !isAmong(passed, ".\"'")) {
      operands.back() = rest;
    }
  }

  std::size_t stringLength(std::string_view text) {
    const bool isLong = text.starts_with(std::string(3, text.front()));
    const std::string_view mark = text.substr(0, isLong ? 3 : 1);
    std::size_t at = mark.size();
    for (; at < text.size() && (isLong || text[at] != '\n'); at += text[at] == '\\' ? 2 : 1) {
      if (text.substr(at).starts_with(mark)) return at + mark.size();
    }
    isContinued = at >= text.size();
    return at;
  }
};

bool startsWithAny(std::string_view line, std::initializer_list<std::string_view> words) {
  const std::string_view first(line.begin(), std::ranges::find_if_not(line, isLetter));
  return std::ranges::count(words, first) != 0;
}

bool isClause(std::string_view line) { return startsWithAny(line, {"elif", "else", "except", "finally"}); }

}  // namespace

Progress progressOf(std::string_view text) {
  const Scan scan(text);
  if (scan.brackets > 0 || scan.isContinued) return Progress::InsideLine;
  const std::string_view line = scan.lastLine;
  const bool isIndented = line.size() != text.size() && (line.starts_with(' ') || line.starts_with('\t'));
  const bool opensBlock = scan.lastCharacter == ':' || line.starts_with('@') || isClause(line) ||
                          startsWithAny(line, {"if", "for", "while", "try", "with", "def", "class", "async"});
  return isIndented || opensBlock ? Progress::InsideBlock : Progress::Complete;
}

bool endsBlock(std::string_view text, std::string_view line) {
  const bool isAtMargin =
      !line.empty() && !std::isspace(static_cast<unsigned char>(line.front())) && line.front() != '#';
  const Scan scan(text);
  return isAtMargin && !isClause(line) && !scan.lastLine.starts_with('@') && scan.lastCharacter != ':';
}

std::string_view lastOperand(std::string_view line) { return Scan(line).operands.back(); }

}  // namespace taper::lang
