#include "runtime/text/fields.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "runtime/error.h"
#include "runtime/format.h"
#include "runtime/host.h"
#include "runtime/repr.h"
#include "runtime/str.h"

namespace taper::rt {
namespace {

using Text = std::string_view;

constexpr int kDeepestNesting = 1;

// {argument.path[0]!conversion:specification}
struct Field {
  Text argument;
  Text path;
  Text conversion;
  Text specification;
};

Text takeUntil(Text& text, Text stops) {
  const Text taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

bool accept(Text& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

Field takeField(Text& text) {
  Field field{takeUntil(text, ".[!:{}")};
  const Text path = text;
  for (takeUntil(text, "[!:{}"); text.starts_with('['); takeUntil(text, "[!:{}")) takeUntil(text, "]");
  field.path = path.substr(0, path.size() - text.size());
  if (accept(text, '!')) {
    field.conversion = takeUntil(text, ":}");
    if (field.conversion != "r" && field.conversion != "s" && field.conversion != "a")
      raise(ErrorKind::ValueError, "Unknown conversion specifier {}", field.conversion);
  }
  if (accept(text, ':')) {
    std::size_t size = 0;
    for (int depth = 0; size < text.size() && (text[size] != '}' || depth > 0); ++size)
      depth += text[size] == '{' ? 1 : text[size] == '}' ? -1 : 0;
    field.specification = std::exchange(text, text.substr(size)).substr(0, size);
  }
  if (!accept(text, '}')) raise(ErrorKind::ValueError, "expected '}}' before end of string");
  return field;
}

template <typename OnText, typename OnField>
void forEachPart(Text pattern, int depth, OnText onText, OnField onField) {
  for (onText(takeUntil(pattern, "{}")); !pattern.empty(); onText(takeUntil(pattern, "{}"))) {
    const Text brace = std::exchange(pattern, pattern.substr(1)).substr(0, 1);
    if (accept(pattern, brace.front())) {
      onText(brace);
    } else if (brace == "}" || pattern.empty()) {
      raise(ErrorKind::ValueError, "Single '{}' encountered in format string", brace);
    } else if (depth > kDeepestNesting) {
      raise(ErrorKind::ValueError, "Max string recursion exceeded");
    } else {
      onField(takeField(pattern));
    }
  }
}

std::optional<std::int64_t> asNumber(Text text) {
  if (text.empty() || text.find_first_not_of("0123456789") != Text::npos) return std::nullopt;
  std::int64_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc())
    raise(ErrorKind::ValueError, "Too many decimal digits in format string");
  return number;
}

Value lookUp(const Dict& table, const Value& key) {
  Value found = table.find(key);
  if (!found.isBound()) throw Error{ErrorKind::KeyError, key, {}};
  return found;
}

Value itemOf(const Value& object, Text key) {
  const Value& container = underlying(object);
  const std::optional<std::int64_t> index = asNumber(key);
  if (container.is(Tag::Dict)) return lookUp(container.as<Dict>(), index ? Value::ofInt(*index) : Str::make(key));
  if (index && (container.is(Tag::List) || container.is(Tag::Tuple))) {
    const std::vector<Value> items = itemsOf(container);
    return items[checkIndex(*index, std::ssize(items), typeName(container))];
  }
  if (index && container.is(Tag::Str)) {
    const Str& text = container.as<Str>();
    const Text rest = text.view().substr(text.offsetOf(checkIndex(*index, text.length(), "string")));
    return Str::make(rest.substr(0, widthOfCodePoint(rest.front())));
  }
  raise(ErrorKind::TypeError, "a format string cannot index '{}' with [{}]", typeName(object), key);
}

Value follow(Value value, Text path) {
  while (!path.empty()) {
    const bool isAttribute = accept(path, '.');
    if (!isAttribute && !accept(path, '['))
      raise(ErrorKind::ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    const Text name = takeUntil(path, isAttribute ? ".[" : "]");
    if (name.empty()) raise(ErrorKind::ValueError, "Empty attribute in format string");
    if (!isAttribute) accept(path, ']');
    value = isAttribute ? currentHost().perform("get", name, {&value, 1}) : itemOf(value, name);
  }
  return value;
}

class Formatter {
 public:
  Formatter(std::span<const Value> positional, const Dict& named) : positional_(positional), named_(named) {}

  std::string expand(Text pattern, int depth) {
    std::string out;
    const auto onField = [&](const Field& field) {
      Value value = follow(argument(field.argument), field.path);
      if (!field.conversion.empty())
        value = Str::make(field.conversion == "r" ? repr(value) : field.conversion == "a" ? ascii(value) : str(value));
      out += format(value, expand(field.specification, depth + 1));
    };
    forEachPart(pattern, depth, [&](Text text) { out += text; }, onField);
    return out;
  }

 private:
  Value argument(Text name) {
    const std::optional<std::int64_t> number = asNumber(name);
    if (!number && !name.empty()) return lookUp(named_, Str::make(name));
    const std::int64_t index = number ? *number : next_++;
    isNumbered_ |= number.has_value();
    if (isNumbered_ && next_ > 0) raise(ErrorKind::ValueError, "cannot mix automatic and manual field numbering");
    if (index >= std::ssize(positional_))
      raise(ErrorKind::IndexError, "Replacement index {} out of range for positional args tuple", index);
    return positional_[index];
  }

  std::span<const Value> positional_;
  const Dict& named_;
  std::int64_t next_ = 0;
  bool isNumbered_ = false;
};

void collectNames(List& names, Text pattern, int depth) {
  const auto onField = [&](const Field& field) {
    if (field.argument.empty() || asNumber(field.argument))
      raise(ErrorKind::ValueError, "Format string contains positional fields");
    names.append(Str::make(field.argument));
    collectNames(names, field.specification, depth + 1);
  };
  forEachPart(pattern, depth, [](Text) {}, onField);
}

}  // namespace

std::string formatFields(Text pattern, std::span<const Value> positional, const Dict& named) {
  return Formatter(positional, named).expand(pattern, 0);
}

Ref<List> fieldNames(Text pattern) {
  Ref<List> names = List::make();
  collectNames(*names, pattern, 0);
  return names;
}

}  // namespace taper::rt
