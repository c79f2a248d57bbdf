#include <charconv>
#include <cmath>
#include <unordered_map>

#include "runtime/arithmetic.h"
#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/sequences.h"
#include "runtime/text/unicode.h"
#include "stdlib/native/json/json.h"

namespace taper::json {
namespace {

using rt::Value;
using Text = std::string_view;

constexpr std::size_t kMostSharedKeys = 1024;

class Reader {
 public:
  Reader(Text text, std::size_t offset, ReadOptions options) : text_(text), at_(offset), options_(options) {}

  std::size_t offset() const { return at_; }

  Value value() {
    switch (peek()) {
      case '"': return rt::Str::make(string());
      case '[': return array();
      case '{': return object();
      case 'n': return word("null", Value::none());
      case 't': return word("true", Value::ofBool(true));
      case 'f': return word("false", Value::ofBool(false));
      case 'N': return constant("NaN", NAN);
      case 'I': return constant("Infinity", INFINITY);
      default: return peek() == '-' && peek(1) == 'I' ? constant("-Infinity", -INFINITY) : number();
    }
  }

 private:
  [[noreturn]] void fail(Text message, std::size_t at) const {
    rt::raiseWith(rt::ErrorKind::ValueError,
                  {rt::Str::make(message), Value::ofInt(rt::countCodePoints(text_.substr(0, at)))});
  }

  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool isDigit(std::size_t ahead = 0) const { return peek(ahead) >= '0' && peek(ahead) <= '9'; }

  void skipSpaces() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r') ++at_;
  }

  void skipDigits() {
    while (isDigit()) ++at_;
  }

  // Skips the spaces before the mark.
  bool accept(char mark) {
    skipSpaces();
    if (peek() != mark) return false;
    ++at_;
    return true;
  }

  Value word(Text spelling, Value meaning) {
    if (!text_.substr(at_).starts_with(spelling)) fail("Expecting value", at_);
    at_ += spelling.size();
    return meaning;
  }

  Value constant(Text spelling, double meaning) {
    return word(spelling, options_.isRaw ? rt::Bytes::make(std::string(spelling)) : Value::ofFloat(meaning));
  }

  Value number() {
    const std::size_t start = at_;
    if (peek() == '-') ++at_;
    if (!isDigit()) fail("Expecting value", start);
    if (text_[at_++] != '0') skipDigits();
    const std::size_t endOfInt = at_;
    if (peek() == '.' && isDigit(1)) ++at_, skipDigits();
    const std::size_t toDigits = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if ((peek() == 'e' || peek() == 'E') && isDigit(toDigits)) at_ += toDigits, skipDigits();

    const Text spelling = text_.substr(start, at_ - start);
    if (options_.isRaw) return rt::Bytes::make(std::string(spelling));
    if (std::int64_t whole = 0; at_ == endOfInt) {
      if (std::from_chars(spelling.begin(), spelling.end(), whole).ec != std::errc()) rt::raiseIntOverflow();
      return Value::ofInt(whole);
    }
    double real = 0;
    const bool inRange = std::from_chars(spelling.begin(), spelling.end(), real).ec == std::errc();
    return Value::ofFloat(inRange ? real : rt::parseFloat(spelling));
  }

  // Valid until the next string is read.
  Text string() {
    const std::size_t quote = at_++;
    unescaped_.clear();
    for (std::size_t run = at_;;) {
      if (at_ == text_.size()) fail("Unterminated string starting at", quote);
      const char c = text_[at_++];
      if (c != '"' && c != '\\') {
        if ((c & 0xE0) == 0 && options_.isStrict) fail("Invalid control character at", at_ - 1);
        continue;
      }
      const Text plain = text_.substr(run, at_ - 1 - run);
      if (c == '"') return unescaped_.empty() ? plain : Text(unescaped_.append(plain));
      if (at_ == text_.size()) continue;
      unescaped_ += plain;
      rt::appendCodePoint(unescaped_, escape());
      run = at_;
    }
  }

  char32_t escape() {
    if (peek() != 'u') {
      const std::size_t index = Text("\"\\/bfnrt").find(text_[at_++]);
      if (index == Text::npos) fail("Invalid \\escape", at_ - 2);
      return "\"\\/\b\f\n\r\t"[index];
    }
    const char32_t unit = hexUnit();
    if (rt::isHighSurrogate(unit) && peek() == '\\' && peek(1) == 'u') {
      const std::size_t before = at_++;
      if (const char32_t low = hexUnit(); rt::isLowSurrogate(low)) return rt::joinSurrogates(unit, low);
      at_ = before;
    }
    return unit;
  }

  char32_t hexUnit() {
    char32_t unit = 0;
    for (std::size_t ahead = 1; ahead <= 4; ++ahead) {
      const int digit = rt::hexDigitValue(peek(ahead));
      if (digit < 0) fail("Invalid \\uXXXX escape", at_);
      unit = unit * 16 + digit;
    }
    at_ += 5;
    return unit;
  }

  template <typename ReadItem>
  void items(char closer, ReadItem readItem) {
    const rt::NestingGuard guard;
    ++at_;
    if (accept(closer)) return;
    do {
      skipSpaces();
      readItem();
    } while (accept(','));
    if (!accept(closer)) fail("Expecting ',' delimiter", at_);
  }

  Value array() {
    rt::Ref<rt::List> list = rt::List::make();
    items(']', [&] { list->append(value()); });
    return list;
  }

  // Records repeat their keys, so the first ones met are made only once.
  Value key() {
    if (peek() != '"') fail("Expecting property name enclosed in double quotes", at_);
    const Text name = string();
    if (const auto known = keys_.find(name); known != keys_.end()) return known->second;
    Value made = rt::Str::make(name);
    if (keys_.size() < kMostSharedKeys) keys_.emplace(rt::textOf(made), made);
    return made;
  }

  Value object() {
    rt::Ref<rt::Dict> dict = rt::Dict::make();
    std::vector<Value> pairs;
    items('}', [&] {
      const Value name = key();
      if (!accept(':')) fail("Expecting ':' delimiter", at_);
      skipSpaces();
      options_.isRaw ? pairs.push_back(rt::Tuple::of({name, value()})) : dict->set(name, value());
    });
    return options_.isRaw ? Value(rt::Tuple::make(pairs)) : Value(std::move(dict));
  }

  Text text_;
  std::size_t at_;
  ReadOptions options_;
  std::string unescaped_;
  std::unordered_map<Text, Value> keys_;
};

}  // namespace

Value read(const rt::Str& text, std::int64_t& position, ReadOptions options) {
  if (position < 0) rt::raise(rt::ErrorKind::ValueError, "idx cannot be negative");
  const std::size_t start = text.offsetOf(std::min(position, text.length()));
  Reader reader(text.view(), start, options);
  Value value = reader.value();
  position += rt::countCodePoints(text.view().substr(start, reader.offset() - start));
  return value;
}

}  // namespace taper::json
