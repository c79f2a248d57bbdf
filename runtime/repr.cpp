#include "runtime/repr.h"

#include <algorithm>
#include <cmath>

#include "runtime/bytes.h"
#include "runtime/dict.h"
#include "runtime/error.h"
#include "runtime/host.h"
#include "runtime/sequences.h"
#include "runtime/str.h"
#include "runtime/tensor/print.h"
#include "runtime/text/unicode.h"

namespace taper::rt {
namespace {

std::string qualifiedName(const Class& type) {
  return type.module == "builtins" ? type.name : type.module + "." + type.qualifiedName;
}

std::optional<std::string> askInstance(SpecialMethod method, const Value& value) {
  const std::optional<Value> text = callSpecial(method, {value});
  if (!text) return std::nullopt;
  if (!text->is(Tag::Str))
    raise(ErrorKind::TypeError, "{} returned non-string (type {})", methodName(method), typeName(*text));
  return std::string(textOf(*text));
}

// Marks a container as being printed, so that one that holds itself prints as "...".
class Visit {
 public:
  explicit Visit(const Object* container) : container_(container), outer_(std::exchange(innermost, this)) {}
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() { innermost = outer_; }

  bool isRepeated() const {
    const Visit* visit = outer_;
    while (visit && visit->container_ != container_) visit = visit->outer_;
    return visit != nullptr;
  }

 private:
  static inline thread_local const Visit* innermost = nullptr;
  const Object* container_;
  const Visit* outer_;
  NestingGuard guard_;
};

std::string reprItems(const Value& container) {
  const Visit visit(container.object());
  if (visit.isRepeated()) return "...";
  std::string out;
  const char* separator = "";
  const auto add = [&](const Value& item) { out.append(std::exchange(separator, ", ")).append(repr(item)); };
  if (container.is(Tag::Dict) || container.is(Tag::Set)) {
    const std::span<const Dict::Entry> entries = container.as<Dict>().entries();
    for (const Dict::Entry& entry : std::vector(entries.begin(), entries.end())) {
      if (!entry.key.isBound()) continue;
      add(entry.key);
      if (container.is(Tag::Dict)) out += ": " + repr(entry.value);
    }
  } else {
    std::ranges::for_each(itemsOf(container), add);
  }
  return out;
}

std::string literalOf(std::string_view text, bool isBinary) {
  const char mark = text.find('\'') != std::string_view::npos && text.find('"') == std::string_view::npos ? '"' : '\'';
  std::string out = std::string(isBinary ? "b" : "") + mark;
  while (!text.empty()) {
    const char32_t codePoint =
        isBinary ? static_cast<unsigned char>(std::exchange(text, text.substr(1)).front()) : takeCodePoint(text);
    if (codePoint == '\n' || codePoint == '\r' || codePoint == '\t') {
      out += codePoint == '\n' ? "\\n" : codePoint == '\r' ? "\\r" : "\\t";
    } else if (isPrintable(codePoint) && (!isBinary || codePoint < 0x80)) {
      if (codePoint == '\\' || codePoint == static_cast<char32_t>(mark)) out += '\\';
      appendCodePoint(out, codePoint);
    } else {
      out += escapeCodePoint(codePoint);
    }
  }
  return out + mark;
}

}  // namespace

std::string reprFloat(double value) {
  if (std::isnan(value)) return "nan";
  std::string text = fmt::format("{}", value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string quote(std::string_view text) { return literalOf(text, false); }

std::string repr(const Value& value) {
  auto text = askInstance(SpecialMethod::Repr, value);
  return text ? *text : reprAsBuiltin(underlying(value));
}

std::string reprAsBuiltin(const Value& value) {
  switch (value.tag()) {
    case Tag::Unbound:
    case Tag::None:
    case Tag::NotImplemented: return std::string(tagName(value.tag()));
    case Tag::Ellipsis: return "Ellipsis";
    case Tag::Bool: return value.asBool() ? "True" : "False";
    case Tag::Int: return std::to_string(value.asInt());
    case Tag::Float: return reprFloat(value.asFloat());
    case Tag::DType: return fmt::format("torch.{}", nameOf(value.asDType()));
    case Tag::Str: return quote(textOf(value));
    case Tag::Bytes: return literalOf(value.as<Bytes>().data, true);
    case Tag::ByteArray: return "bytearray(" + literalOf(value.as<Bytes>().data, true) + ")";
    case Tag::Tuple: return "(" + reprItems(value) + (value.as<Tuple>().size == 1 ? ",)" : ")");
    case Tag::List: return "[" + reprItems(value) + "]";
    case Tag::Set:
      if (value.as<Dict>().size() == 0) return "set()";
      [[fallthrough]];
    case Tag::Dict: return "{" + reprItems(value) + "}";
    case Tag::Function: return fmt::format("<function {} at {:#x}>", textOf(value.as<Function>().name), value.bits());
    case Tag::Class:
      if (value.as<Class>().isEnum) return fmt::format("<enum '{}'>", value.as<Class>().name);
      return fmt::format("<class '{}'>", qualifiedName(value.as<Class>()));
    case Tag::Tensor: return describe(value.as<Tensor>());
    case Tag::Native: value.as<Extension>().inspect(); break;
    default: break;
  }
  return fmt::format("<{} object at {:#x}>", qualifiedName(classOf(value)), value.bits());
}

std::string str(const Value& value) {
  if (value.is(Tag::Str)) return std::string(textOf(value));
  auto text = askInstance(SpecialMethod::Str, value);
  return text ? *text : underlying(value).is(Tag::Str) ? str(underlying(value)) : repr(value);
}

std::string ascii(const Value& value) {
  const std::string text = repr(value);
  std::string out;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t codePoint = takeCodePoint(rest);
    out += codePoint < 0x80 ? std::string(1, static_cast<char>(codePoint)) : escapeCodePoint(codePoint);
  }
  return out;
}

}  // namespace taper::rt
