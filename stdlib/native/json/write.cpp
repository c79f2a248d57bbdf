#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/compare.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/repr.h"
#include "runtime/sequences.h"
#include "runtime/text/unicode.h"
#include "stdlib/native/json/json.h"

namespace taper::json {
namespace {

using rt::ErrorKind;
using rt::Tag;
using rt::Value;
using Text = std::string_view;

class Writer {
 public:
  explicit Writer(const WriteOptions& options) : options_(options) {}

  bool value(const Value& object) {
    const Value& plain = rt::underlying(object);
    if (plain.is(Tag::Str)) {
      string(rt::textOf(plain));
    } else if (plain.is(Tag::List) || plain.is(Tag::Tuple)) {
      return container(plain, "[]", rt::itemsOf(plain), [&](const Value& item) { return value(item); });
    } else if (plain.is(Tag::Dict)) {
      return container(plain, "{}", entriesOf(plain.as<rt::Dict>()), [&](const auto& each) { return entry(each); });
    } else if (isScalar(plain)) {
      scalar(plain);
    } else {
      stranger = rt::typeName(object);
    }
    return stranger.empty();
  }

  std::string out;
  std::string stranger;

 private:
  static bool isScalar(const Value& plain) { return plain.isNumber() || plain.is(Tag::None); }

  void scalar(const Value& plain) {
    if (plain.is(Tag::Int)) {
      out += fmt::format_int(plain.asInt()).c_str();
    } else if (!plain.is(Tag::Float)) {
      out += plain.is(Tag::None) ? "null" : plain.asBool() ? "true" : "false";
    } else if (std::isfinite(plain.asFloat())) {
      out += rt::reprFloat(plain.asFloat());
    } else if (options_.allowsNan) {
      out += std::isnan(plain.asFloat()) ? "NaN" : plain.asFloat() > 0 ? "Infinity" : "-Infinity";
    } else {
      rt::raise(ErrorKind::ValueError, "Out of range float values are not JSON compliant: {}", rt::repr(plain));
    }
  }

  void string(Text text) {
    const auto needsEscape = [&](unsigned char c) {
      return c < ' ' || c == '"' || c == '\\' || (c > '~' && options_.escapesUnicode);
    };
    out += '"';
    while (!text.empty()) {
      const std::size_t plain = std::ranges::find_if(text, needsEscape) - text.begin();
      out += std::exchange(text, text.substr(plain)).substr(0, plain);
      if (!text.empty()) escape(rt::takeCodePoint(text));
    }
    out += '"';
  }

  void escape(char32_t c) {
    if (c > 0xFFFF) return escape(rt::highSurrogate(c)), escape(rt::lowSurrogate(c));
    out += '\\';
    if (const std::size_t index = std::u32string_view(U"\"\\\b\f\n\r\t").find(c); index != Text::npos) {
      out += "\"\\bfnrt"[index];
      return;
    }
    out += 'u';
    for (const unsigned shift : {12, 8, 4, 0}) out += "0123456789abcdef"[c >> shift & 0xFU];
  }

  std::vector<rt::Dict::Entry> entriesOf(const rt::Dict& dict) const {
    std::vector<rt::Dict::Entry> entries;
    entries.reserve(dict.size());
    for (const rt::Dict::Entry& each : dict.entries()) {
      if (!each.key.isBound()) continue;
      const Value& key = rt::underlying(each.key);
      if (key.is(Tag::Str) || isScalar(key)) {
        entries.push_back({key, each.value, each.hash});
      } else if (!options_.skipsKeys) {
        rt::raise(ErrorKind::TypeError, "keys must be str, int, float, bool or None, not {}", rt::typeName(each.key));
      }
    }
    const auto isLess = [](const Value& a, const Value& b) { return rt::ordered(a, rt::Ordering::Less, b); };
    if (options_.sortsKeys) std::ranges::stable_sort(entries, isLess, &rt::Dict::Entry::key);
    return entries;
  }

  bool entry(const rt::Dict::Entry& each) {
    if (each.key.is(Tag::Str)) {
      string(rt::textOf(each.key));
    } else {
      out += '"';
      scalar(each.key);
      out += '"';
    }
    out += options_.keySeparator;
    return value(each.value);
  }

  void breakLine() {
    if (!options_.indent) return;
    out += '\n';
    for (std::size_t depth = 0; depth < open_.size(); ++depth) out += *options_.indent;
  }

  template <typename Item, typename WriteItem>
  bool container(const Value& plain, Text brackets, const std::vector<Item>& items, WriteItem writeItem) {
    if (std::ranges::count(open_, plain.object()) != 0) rt::raise(ErrorKind::ValueError, "Circular reference detected");
    const rt::NestingGuard guard;
    out += brackets.front();
    open_.push_back(plain.object());
    for (const Item& item : items) {
      if (&item != items.data()) out += options_.itemSeparator;
      breakLine();
      if (!writeItem(item)) return false;
    }
    open_.pop_back();
    if (!items.empty()) breakLine();
    out += brackets.back();
    return true;
  }

  const WriteOptions& options_;
  std::vector<const rt::Object*> open_;
};

}  // namespace

std::optional<std::string> write(const Value& value, const WriteOptions& options, std::string& stranger) {
  Writer writer(options);
  if (writer.value(value)) return std::move(writer.out);
  stranger = writer.stranger;
  return std::nullopt;
}

}  // namespace taper::json
