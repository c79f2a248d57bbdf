#include <algorithm>
#include <charconv>
#include <clocale>
#include <cstdlib>

#include "lang/character_names.h"
#include "lang/parser.h"

namespace taper::lang {
namespace {

struct Quoting {
  bool raw = false;
  bool bytes = false;
  bool format = false;
};

Quoting quotingOf(std::string_view token) {
  const std::string_view prefix = token.substr(0, token.find_first_of("'\""));
  const auto has = [&](const char* letters) { return prefix.find_first_of(letters) != std::string_view::npos; };
  return {has("rR"), has("bB"), has("fF")};
}

// Decodes the escape that starts `rest`, just after its backslash. Returns what is wrong with it, if anything.
std::string_view takeEscape(std::string_view& rest, bool bytes, std::string& out) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const char letter = rest.empty() ? '\0' : rest.front();
  const bool octal = letter >= '0' && letter <= '7';
  const std::size_t hexDigits = letter == 'x' ? 2 : bytes ? 0 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  if (octal || hexDigits != 0) {
    const std::string_view digits = octal ? rest.substr(0, 3) : rest.substr(1, hexDigits);
    std::uint32_t code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, octal ? 8 : 16).ptr;
    rest.remove_prefix(end - rest.data());
    if (!octal && end != digits.data() + hexDigits) return "this escape has too few hexadecimal digits";
    if (code > 0x10FFFF) return "this escape is past the last Unicode character";
    if (bytes) {
      out += static_cast<char>(code);
    } else {
      appendUtf8(out, code);
    }
  } else if (letter == 'N' && !bytes) {
    const std::size_t close = rest.find('}');
    const auto named = rest.starts_with("N{") && close != std::string_view::npos
                           ? characterNamed(rest.substr(2, close - 2))
                           : std::nullopt;
    if (!named) return "no Unicode character has this name";
    appendUtf8(out, *named);
    rest.remove_prefix(close + 1);
  } else if (const std::size_t index = kLetters.find(letter); index != std::string_view::npos || letter == '\n') {
    if (letter != '\n') out += kMeanings[index];
    rest.remove_prefix(1);
  } else {
    out += '\\';
  }
  return {};
}

std::optional<Diagnostic> decode(Span content, Quoting quoting, std::string& out) {
  for (std::string_view rest = content.text(); !rest.empty();) {
    const auto offset = static_cast<std::uint32_t>(content.end - rest.size());
    const char c = rest.front();
    rest.remove_prefix(1);
    std::string_view problem;
    if (quoting.bytes && (c & 0x80) != 0) {
      problem = "bytes can only contain ASCII characters";
    } else if (c == '\\' && !quoting.raw) {
      problem = takeEscape(rest, quoting.bytes, out);
    } else {
      out += c;
      if (quoting.format && (c == '{' || c == '}') && rest.starts_with(c)) rest.remove_prefix(1);
    }
    if (!problem.empty()) return Diagnostic{{content.file, offset, offset + 2}, std::string(problem), {}};
  }
  return std::nullopt;
}

Span insideQuotes(Span token) {
  const std::string_view text = token.text();
  const auto prefix = static_cast<std::uint32_t>(text.find_first_of("'\""));
  const std::uint32_t quote = text.size() - prefix >= 6 && text[prefix + 1] == text[prefix] ? 3 : 1;
  return {token.file, token.begin + prefix + quote, token.end - quote};
}

}  // namespace

const Expr* Parser::parseNumber(bool negated, Span begin) {
  std::string digits(take().span.text());
  std::erase(digits, '_');
  auto* literal = finish(tree_.make<Literal>(begin));
  const int letter = digits.size() > 2 && digits[0] == '0' ? digits[1] | 0x20 : 0;
  const int base = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
  if (base == 10 && digits.find_first_not_of("0123456789") != std::string::npos) {
    literal->type = (digits.back() | 0x20) == 'j' ? LiteralKind::Imaginary : LiteralKind::Float;
    // A program that embeds Taper may have chosen a locale that writes 1,5.
    static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
    literal->real = strtod_l(digits.c_str(), nullptr, kPlain) * (negated ? -1 : 1);
    return literal;
  }
  std::uint64_t magnitude = 0;
  const auto parsed =
      std::from_chars(digits.data() + (base == 10 ? 0 : 2), digits.data() + digits.size(), magnitude, base);
  const bool fits = parsed.ec == std::errc() && magnitude <= std::uint64_t{INT64_MAX} + (negated ? 1 : 0);
  literal->type = fits ? LiteralKind::Int : LiteralKind::HugeInt;
  literal->integer = static_cast<std::int64_t>(negated ? 0 - magnitude : magnitude);
  return literal;
}

const Expr* Parser::parseStrings() {
  auto* string = start<FormatString>();
  const bool bytes = quotingOf(peek().span.text()).bytes;
  bool formatted = false;
  while (at(TokenKind::String) || at(TokenKind::FormatStart)) {
    const Span token = take().span;
    const Quoting quoting = quotingOf(token.text());
    if (quoting.bytes != bytes) fail(token, "bytes and str literals cannot be joined");
    if (quoting.format) {
      formatted = true;
      parseFormatParts(*string, quoting.raw);
      if (!at(TokenKind::FormatEnd)) expected("the end of the f-string");
      take();
    } else {
      std::string text;
      if (auto problem = decode(insideQuotes(token), quoting, text)) throw Failure{problem};
      addText(*string, token, std::move(text));
    }
  }
  finish(string);
  if (formatted) return string;
  auto* literal = tree_.make<Literal>(string->span);
  literal->type = bytes ? LiteralKind::Bytes : LiteralKind::Str;
  for (const Expr* part : string->parts) literal->text += part->cast<Literal>().text;
  return literal;
}

void Parser::addText(FormatString& string, Span span, std::string text) {
  auto* literal = tree_.make<Literal>(span);
  literal->type = LiteralKind::Str;
  literal->text = std::move(text);
  string.parts.push_back(literal);
}

void Parser::parseFormatParts(FormatString& string, bool raw) {
  while (at(TokenKind::FormatText) || at("{")) {
    if (at("{")) {
      parseFormatField(string, raw);
    } else {
      std::string text;
      if (auto problem = decode(peek().span, {.raw = raw, .format = true}, text)) throw Failure{problem};
      addText(string, take().span, std::move(text));
    }
  }
}

void Parser::parseFormatField(FormatString& string, bool raw) {
  auto* field = start<FormatField>();
  take();
  field->value = parseExpressionsOrYield();
  if (accept("=")) {
    const Span echo{field->span.file, field->span.begin + 1, peek().span.begin};
    addText(string, echo, std::string(echo.text()));
    if (at("}")) field->conversion = "r";
  }
  if (accept("!")) {
    if (!at("r") && !at("s") && !at("a")) expected("'r', 's' or 'a'");
    field->conversion = take().span.text();
  }
  if (accept(":")) {
    auto* specification = start<FormatString>();
    parseFormatParts(*specification, raw);
    field->specification = finish(specification);
  }
  expect("}");
  string.parts.push_back(finish(field));
}

}  // namespace taper::lang
