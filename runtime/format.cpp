#include "runtime/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "runtime/arithmetic.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/tensor/tensor.h"
#include "runtime/text/c_locale.h"
#include "runtime/text/codecs.h"

namespace taper::rt {
namespace {

constexpr int kLargestField = 1 << 28;

// Bytes are formatted as the text that has their values for code points.
constexpr Codec kLatin1{"latin-1", Codec::Form::Latin1};

struct Specification {
  std::string_view fill = " ";
  char align = 0;
  char sign = 0;
  bool dropsNegativeZero = false;
  bool alternate = false;
  char grouping = 0;
  int width = 0;
  int precision = -1;
  char type = 0;
};

bool isOneOf(char c, std::string_view choices) { return c != 0 && choices.find(c) != std::string_view::npos; }

char takeOneOf(std::string_view& text, std::string_view choices) {
  if (text.empty() || !isOneOf(text.front(), choices)) return 0;
  return std::exchange(text, text.substr(1)).front();
}

int takeNumber(std::string_view& text) {
  std::int64_t number = 0;
  while (const char digit = takeOneOf(text, "0123456789")) {
    number = number * 10 + (digit - '0');
    if (number > kLargestField) raise(ErrorKind::ValueError, "Too many decimal digits in format string");
  }
  return static_cast<int>(number);
}

Specification parseSpecification(std::string_view text, const Value& value) {
  const std::string_view whole = text;
  Specification spec;
  const std::size_t first = widthOfCodePoint(text.front());
  const bool hasFill = text.size() > first && isOneOf(text[first], "<>=^");
  if (hasFill) spec.fill = std::exchange(text, text.substr(first)).substr(0, first);
  spec.align = takeOneOf(text, "<>=^");
  spec.sign = takeOneOf(text, "+- ");
  spec.dropsNegativeZero = takeOneOf(text, "z") != 0;
  spec.alternate = takeOneOf(text, "#") != 0;
  if (!hasFill && takeOneOf(text, "0") != 0) {
    spec.fill = "0";
    if (spec.align == 0 && value.isNumber()) spec.align = '=';
  }
  spec.width = takeNumber(text);
  spec.grouping = takeOneOf(text, ",_");
  if (takeOneOf(text, ".") != 0) {
    if (text.empty() || std::isdigit(text.front() & 0xFF) == 0)
      raise(ErrorKind::ValueError, "Format specifier missing precision");
    spec.precision = takeNumber(text);
  }
  if (text.size() > 1)
    raise(ErrorKind::ValueError, "Invalid format specifier '{}' for object of type '{}'", whole, typeName(value));
  if (!text.empty()) spec.type = text.front();
  if (spec.grouping != 0 && isOneOf(spec.type, spec.grouping == ',' ? "bcnoxX" : "cn"))
    raise(ErrorKind::ValueError, "Cannot specify '{}' with '{}'.", spec.grouping, spec.type);
  return spec;
}

std::string pad(std::string_view prefix, std::string_view body, const Specification& spec, char usualAlign) {
  const std::int64_t missing = std::max<std::int64_t>(0, spec.width - countCodePoints(prefix) - countCodePoints(body));
  const char align = spec.align != 0 ? spec.align : usualAlign;
  const std::int64_t before = align == '<' ? 0 : align == '^' ? missing / 2 : missing;
  std::string out(align == '=' ? prefix : "");
  for (std::int64_t count = 0; count < before; ++count) out += spec.fill;
  out.append(align == '=' ? "" : prefix).append(body);
  for (std::int64_t count = before; count < missing; ++count) out += spec.fill;
  return out;
}

// Adds the sign, the separators between the leading digits, and the padding.
std::string finishNumber(bool negative, std::string_view base, std::string_view digits, const Specification& spec) {
  std::string prefix = negative ? "-" : isOneOf(spec.sign, "+ ") ? std::string(1, spec.sign) : "";
  prefix += base;
  const bool decimal = !isOneOf(spec.type, "boxX");
  const std::size_t whole = decimal ? std::min(digits.find_first_not_of("0123456789"), digits.size()) : digits.size();
  if (spec.grouping == 0 || whole == 0) return pad(prefix, digits, spec, '>');
  const bool zeroFilled = spec.fill == "0" && spec.align == '=';
  const auto wanted = zeroFilled ? spec.width - std::ssize(prefix) - std::ssize(digits.substr(whole)) : 0;
  std::string grouped;
  for (std::size_t count = 0; count < whole || std::ssize(grouped) < wanted; ++count) {
    if (count != 0 && count % (decimal ? 3 : 4) == 0) grouped += spec.grouping;
    grouped += count < whole ? digits[whole - 1 - count] : '0';
  }
  std::ranges::reverse(grouped);
  return pad(prefix, grouped.append(digits.substr(whole)), spec, '>');
}

// Fixed notation for moderate exponents and scientific for the rest. With no type, a fixed result keeps ".0".
std::string generalDigits(double magnitude, int precision, const Specification& spec) {
  precision = std::max(precision, 1);
  std::string text = fmt::format("{:.{}e}", magnitude, precision - 1);
  std::string suffix = text.substr(text.find('e'));
  const int exponent = std::stoi(suffix.substr(1));
  if (exponent >= -4 && exponent < precision - (spec.type == 0 ? 1 : 0)) {
    text = fmt::format("{:.{}f}", magnitude, precision - 1 - exponent);
    suffix.clear();
  } else {
    text.resize(text.size() - suffix.size());
  }
  if (text.find('.') == std::string::npos) text += '.';
  if (spec.alternate) return text + suffix;
  text.resize(text.find_last_not_of('0') + 1);
  if (text.back() == '.') spec.type == 0 && suffix.empty() ? text.push_back('0') : text.pop_back();
  return text + suffix;
}

std::string formatFloat(double value, const Specification& spec) {
  const double magnitude = std::abs(value) * (spec.type == '%' ? 100 : 1);
  const int precision = spec.precision < 0 ? 6 : spec.precision;
  std::string digits;
  if (!std::isfinite(magnitude) || (spec.type == 0 && spec.precision < 0)) {
    digits = reprFloat(magnitude);
    if (spec.alternate && std::isfinite(magnitude) && digits.find('.') == std::string::npos)
      digits.insert(digits.find('e'), ".");
  } else if (isOneOf(spec.type, "fF%eE")) {
    digits = isOneOf(spec.type, "eE") ? fmt::format("{:.{}e}", magnitude, precision)
                                      : fmt::format("{:.{}f}", magnitude, precision);
    if (spec.alternate && precision == 0) digits.insert(std::min(digits.find('e'), digits.size()), ".");
  } else {
    digits = generalDigits(magnitude, precision, spec);
  }
  const bool dropped = std::isnan(value) || (spec.dropsNegativeZero && readDouble(digits) == 0);
  if (isOneOf(spec.type, "EFG")) std::ranges::transform(digits, digits.begin(), [](char c) { return std::toupper(c); });
  return finishNumber(std::signbit(value) && !dropped, "", spec.type == '%' ? digits + '%' : digits, spec);
}

// Only the `%` operator gives an int a precision, which is then its least number of digits.
std::string formatInt(std::int64_t value, const Specification& spec) {
  if (spec.type == 'c') {
    if (value < 0 || value > 0x10FFFF) raise(ErrorKind::OverflowError, "%c arg not in range(0x110000)");
    std::string character;
    appendCodePoint(character, static_cast<char32_t>(value));
    return pad("", character, spec, '>');
  }
  const char type = isOneOf(spec.type, "boxX") ? spec.type : 'd';
  const std::uint64_t magnitude = value < 0 ? 0 - static_cast<std::uint64_t>(value) : value;
  const std::string digits =
      fmt::format(fmt::runtime(fmt::format("{{:0{}{}}}", std::max(spec.precision, 1), type)), magnitude);
  return finishNumber(value < 0, spec.alternate && type != 'd' ? std::string{'0', type} : "", digits, spec);
}

std::string formatText(std::string_view text, const Specification& spec) {
  std::string_view rest = spec.precision < 0 ? "" : text;
  for (int count = 0; count < spec.precision && !rest.empty(); ++count) takeCodePoint(rest);
  return pad("", text.substr(0, text.size() - rest.size()), spec, '<');
}

double toFloat(const Value& number) {
  return number.isIntegral() ? static_cast<double>(number.asInt()) : number.asFloat();
}

std::string formatConversion(Value value, Specification spec) {
  if (isOneOf(spec.type, "sra") || (spec.type == 'c' && value.is(Tag::Str))) {
    if (spec.type == 'c' && value.as<Str>().length() != 1) raise(ErrorKind::TypeError, "%c requires an int or a char");
    spec.fill = " ";
    if (spec.align != '<') spec.align = '>';
    return formatText(spec.type == 'r' ? repr(value) : spec.type == 'a' ? ascii(value) : str(value), spec);
  }
  if (!isOneOf(spec.type, "diuoxXceEfFgG")) raise(ErrorKind::ValueError, "unsupported format character");
  value = value.is(Tag::Tensor) ? item(value.as<Tensor>()) : underlying(value);
  if (!value.isNumber() || (isOneOf(spec.type, "oxXc") && !value.isIntegral())) {
    raise(ErrorKind::TypeError, "%{} format: a number is required, not {}", spec.type, typeName(value));
  }
  if (isOneOf(spec.type, "eEfFgG")) return formatFloat(toFloat(value), spec);
  if (spec.type == 'c') spec.fill = " ";
  return formatInt(value.isIntegral() ? value.asInt() : truncate(value.asFloat()), spec);
}

// Reads what lies between a `%` (or its key) and the end of its conversion.
Specification takeConversion(std::string_view& text, const std::function<Value()>& nextArgument) {
  const auto takeCount = [&] {
    if (takeOneOf(text, "*") == 0) return takeNumber(text);
    const Value count = nextArgument();
    if (!count.isIntegral()) raise(ErrorKind::TypeError, "* wants int");
    if (count.asInt() < -kLargestField || count.asInt() > kLargestField)
      raise(ErrorKind::ValueError, "width or precision too big");
    return static_cast<int>(count.asInt());
  };
  Specification spec;
  bool left = false;
  bool zeros = false;
  while (const char flag = takeOneOf(text, "-+ #0")) {
    left |= flag == '-';
    zeros |= flag == '0';
    spec.alternate |= flag == '#';
    if (flag == '+' || (flag == ' ' && spec.sign == 0)) spec.sign = flag;
  }
  const int width = takeCount();
  spec.width = std::abs(width);
  spec.align = left || width < 0 ? '<' : zeros ? '=' : '>';
  if (spec.align == '=') spec.fill = "0";
  if (takeOneOf(text, ".") != 0) spec.precision = std::max(takeCount(), 0);
  takeOneOf(text, "hlL");
  if (text.empty()) raise(ErrorKind::ValueError, "incomplete format");
  spec.type = std::exchange(text, text.substr(1)).front();
  return spec;
}

std::string formatBinaryConversion(Value value, Specification spec) {
  if (isOneOf(spec.type, "sb") || (spec.type == 'c' && !value.isIntegral())) {
    if (!isBinary(value)) raise(ErrorKind::TypeError, "%{} requires bytes, not '{}'", spec.type, typeName(value));
    value = Str::make(kLatin1.decode(value.as<Bytes>().data, "strict"));
  } else if (spec.type == 'c' && (value.asInt() < 0 || value.asInt() > 0xFF)) {
    raise(ErrorKind::OverflowError, "%c arg not in range(256)");
  }
  spec.type = spec.type == 'b' ? 's' : spec.type == 'r' ? 'a' : spec.type;
  return formatConversion(std::move(value), spec);
}

Value takeKeyed(std::string_view& pattern, const Value& mapping, bool isForBytes) {
  if (!mapping.is(Tag::Dict)) raise(ErrorKind::TypeError, "format requires a mapping");
  std::size_t size = 0;
  for (int depth = 0; size < pattern.size() && (pattern[size] != ')' || depth > 0); ++size)
    depth += pattern[size] == '(' ? 1 : pattern[size] == ')' ? -1 : 0;
  if (size == pattern.size()) raise(ErrorKind::ValueError, "incomplete format key");
  const std::string_view name = std::exchange(pattern, pattern.substr(size + 1)).substr(0, size);
  const Value key = isForBytes ? Value(Bytes::make(kLatin1.encode(name, "strict"))) : Value(Str::make(name));
  Value found = mapping.as<Dict>().find(key);
  if (!found.isBound()) throw Error{ErrorKind::KeyError, key, {}};
  return found;
}

std::string interpolate(std::string_view pattern, const Value& arguments, bool isForBytes) {
  const std::span<const Value> values =
      arguments.is(Tag::Tuple) ? arguments.as<Tuple>().items() : std::span(&arguments, 1);
  const Value& mapping = underlying(arguments);
  std::size_t used = 0;
  const auto nextArgument = [&] {
    if (used == values.size()) raise(ErrorKind::TypeError, "not enough arguments for format string");
    return values[used++];
  };
  std::string out;
  for (std::size_t mark = pattern.find('%'); mark != std::string_view::npos; mark = pattern.find('%')) {
    out += pattern.substr(0, mark);
    pattern.remove_prefix(mark + 1);
    if (takeOneOf(pattern, "%") != 0) {
      out += '%';
      continue;
    }
    const Value keyed = takeOneOf(pattern, "(") != 0 ? takeKeyed(pattern, mapping, isForBytes) : Value();
    const Specification spec = takeConversion(pattern, nextArgument);
    out += (isForBytes ? formatBinaryConversion : formatConversion)(keyed.isBound() ? keyed : nextArgument(), spec);
  }
  if (used < values.size() && !mapping.is(Tag::Dict) && !mapping.is(Tag::List)) {
    raise(ErrorKind::TypeError, "not all arguments converted during string formatting");
  }
  return out.append(pattern);
}

}  // namespace

std::string format(const Value& value, std::string_view specification) {
  if (value.is(Tag::Instance) || value.is(Tag::Tuple)) {
    if (const auto text = callSpecial(SpecialMethod::Format, {value, Str::make(specification)})) return str(*text);
  }
  if (value.is(Tag::Tensor) && value.as<Tensor>().rank() == 0) return format(item(value.as<Tensor>()), specification);
  if (specification.empty()) return str(value);
  if (const Value& plain = underlying(value); &plain != &value) return format(plain, specification);
  if (!value.isNumber() && !value.is(Tag::Str)) {
    raise(ErrorKind::TypeError, "unsupported format string passed to {}.__format__", typeName(value));
  }
  const Specification spec = parseSpecification(specification, value);
  if (value.is(Tag::Str) && (spec.type == 0 || spec.type == 's')) {
    if (spec.sign != 0 || spec.grouping != 0 || spec.alternate || spec.dropsNegativeZero || spec.align == '=') {
      raise(ErrorKind::ValueError, "'{}' is not allowed in a string format specifier", specification);
    }
    return formatText(textOf(value), spec);
  }
  if (value.isIntegral() && (spec.type == 0 || isOneOf(spec.type, "bcdnoxX"))) {
    if (spec.precision >= 0) raise(ErrorKind::ValueError, "Precision not allowed in integer format specifier");
    if (spec.dropsNegativeZero || (spec.type == 'c' && (spec.sign != 0 || spec.alternate)))
      raise(ErrorKind::ValueError, "'{}' is not allowed in an integer format specifier", specification);
    return formatInt(value.asInt(), spec);
  }
  if (value.isNumber() && (spec.type == 0 || isOneOf(spec.type, "eEfFgGn%"))) return formatFloat(toFloat(value), spec);
  raise(ErrorKind::ValueError, "Unknown format code '{}' for object of type '{}'", spec.type, typeName(value));
}

std::string formatPercent(std::string_view pattern, const Value& arguments) {
  return interpolate(pattern, arguments, false);
}

std::string formatPercentBytes(std::string_view pattern, const Value& arguments) {
  return kLatin1.encode(interpolate(kLatin1.decode(pattern, "strict"), arguments, true), "strict");
}

}  // namespace taper::rt
