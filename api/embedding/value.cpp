#include <fmt/format.h>
#include <algorithm>

#include "runtime/bytes.h"
#include "runtime/repr.h"
#include "runtime/str.h"
#include "taper/error.h"
#include "taper/model.h"

namespace taper {
namespace {

constexpr auto kKinds =
    std::to_array<std::string_view>({"None", "a bool", "an int", "a float", "a complex", "a str", "bytes", "a dtype",
                                     "a Tensor", "a list", "a tuple", "a set", "a dict", "a record", "an object"});
static_assert(kKinds.size() == std::variant_size_v<Value::Variant>);

template <typename Items, typename Show>
std::string joined(const Items& items, const Show& show) {
  std::vector<std::string> texts;
  std::ranges::transform(items, std::back_inserter(texts), show);
  return fmt::format("{}", fmt::join(texts, ", "));
}

std::string describe(const Record& record) {
  const auto name = std::ranges::find(record.fields, "name", &Fields::value_type::first);
  if (record.form == Record::Form::Enum && name != record.fields.end() && name->second.kind() == Value::Kind::Str)
    return record.type + "." + name->second.as<std::string>();
  const auto show = [](const auto& field) { return field.first + "=" + field.second.toString(); };
  return fmt::format("{}({})", record.type, joined(record.fields, show));
}

}  // namespace

void detail::refuseOverflow() { throw Error("OverflowError", "the integer does not fit"); }

void Value::refuse(std::string_view expected) const {
  throw Error("TypeError", fmt::format("expected {}, but got {}", expected, kKinds[variant_.index()]));
}

const List& Value::items() const {
  if (const auto* tuple = std::get_if<Tuple>(&variant_)) return tuple->items;
  const auto* set = std::get_if<Set>(&variant_);
  return set ? set->items : get<List>("a list, tuple or set");
}

std::size_t Value::size() const {
  return kind() == Kind::Dict     ? std::get<Dict>(variant_).items.size()
         : kind() == Kind::Record ? record().fields.size()
                                  : items().size();
}

const Value& Value::operator[](std::size_t index) const {
  const bool isRecord = kind() == Kind::Record;
  const std::size_t count = isRecord ? size() : items().size();
  if (index >= count) throw Error("IndexError", fmt::format("index {} is out of range for {} items", index, count));
  return isRecord ? record().fields[index].second : items()[index];
}

const Value& Value::operator[](std::string_view key) const {
  if (kind() == Kind::Record) {
    const auto found = std::ranges::find(record().fields, key, &Fields::value_type::first);
    if (found != record().fields.end()) return found->second;
  } else {
    for (const auto& [each, item] : get<Dict>("a dict or a record").items) {
      if (each.kind() == Kind::Str && each.as<std::string_view>() == key) return item;
    }
  }
  throw Error("KeyError", rt::quote(key));
}

std::string Value::toString() const {
  const auto all = [&] { return joined(items(), &Value::toString); };
  switch (kind()) {
    case Kind::None: return "None";
    case Kind::Bool: return as<bool>() ? "True" : "False";
    case Kind::Int: return std::to_string(as<std::int64_t>());
    case Kind::Float: return rt::repr(rt::Value::ofFloat(as<double>()));
    case Kind::Complex:
      return fmt::format("({}{:+}j)", as<std::complex<double>>().real(), as<std::complex<double>>().imag());
    case Kind::Str: return rt::quote(rt::decodeLeniently(as<std::string_view>())->view());
    case Kind::Bytes: return rt::repr(rt::Bytes::make(as<Bytes>().data));
    case Kind::DType: return fmt::format("torch.{}", nameOf(as<DType>()));
    case Kind::Tensor: return as<Tensor>().toString();
    case Kind::List: return "[" + all() + "]";
    case Kind::Tuple: return "(" + all() + (size() == 1 ? ",)" : ")");
    case Kind::Set: return size() == 0 ? "set()" : "{" + all() + "}";
    case Kind::Dict: {
      const auto show = [](const auto& entry) { return entry.first.toString() + ": " + entry.second.toString(); };
      return "{" + joined(std::get<Dict>(variant_).items, show) + "}";
    }
    case Kind::Record: return describe(record());
    default: return as<Model>().toString();
  }
}

}  // namespace taper
