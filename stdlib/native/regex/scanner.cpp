#include "stdlib/native/regex/scanner.h"

#include "runtime/bytes.h"
#include "runtime/error.h"
#include "runtime/text/pieces.h"

namespace taper::regex {

std::string_view contentsOf(const rt::Value& string) {
  if (string.is(rt::Tag::Str)) return rt::textOf(string);
  if (string.is(rt::Tag::Bytes)) return string.as<rt::Bytes>().data;
  rt::raise(rt::ErrorKind::TypeError, "expected string or bytes-like object, got '{}'", rt::typeName(string));
}

Scanner::Scanner(const rt::Value& source) : isBinary_(!source.is(rt::Tag::Str)) {
  for (std::string_view rest = contentsOf(source); !rest.empty();)
    text_ += isBinary_ ? rt::ByteAlphabet::take(rest) : rt::TextAlphabet::take(rest);
}

bool Scanner::isNext(std::string_view choices, std::size_t ahead) const {
  const std::size_t at = position + ahead;
  return at < text_.size() && text_[at] < 0x80 && choices.find(static_cast<char>(text_[at])) != std::string_view::npos;
}

bool Scanner::accept(char c) {
  const bool found = isNext({&c, 1});
  if (found) ++position;
  return found;
}

std::string Scanner::takeRun(std::string_view choices, std::size_t limit) {
  std::string run;
  while (run.size() < limit && isNext(choices)) run += static_cast<char>(take());
  return run;
}

std::string Scanner::takeName(char terminator, std::string_view what) {
  const std::size_t start = position;
  std::string name;
  while (!atEnd() && !isNext({&terminator, 1})) rt::appendCodePoint(name, take());
  if (name.empty()) fail(fmt::format("missing {}", what), start);
  if (!accept(terminator)) fail(fmt::format("missing {}, unterminated name", terminator), start);
  return name;
}

bool Scanner::isAtOctalEscape() const {
  return isNext("0") || (isNext(kOctalDigits) && isNext(kOctalDigits, 1) && isNext(kOctalDigits, 2));
}

char32_t Scanner::takeOctalEscape() {
  const std::string digits = takeRun(kOctalDigits, 3);
  const int value = std::stoi(digits, nullptr, 8);
  if (value > 0xFF) fail(fmt::format("octal escape value \\{} outside of range 0-0o377", digits), position - 4);
  return value;
}

std::optional<char32_t> Scanner::controlCharacter(char32_t letter) {
  const std::size_t index = std::u32string_view(U"abtnvfr").find(letter);
  return index == std::u32string_view::npos ? std::nullopt : std::optional<char32_t>('\a' + index);
}

void Scanner::fail(std::string_view message, std::size_t at) {
  rt::raiseWith(rt::ErrorKind::ValueError, {rt::Str::make(message), rt::Value::ofInt(at)});
}

}  // namespace taper::regex
