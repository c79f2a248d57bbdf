// What passes between C++ and a script. All but tensors and models are copied on the way.
#pragma once

#include <optional>
#include <ranges>
#include <tuple>
#include <utility>
#include <variant>

#include "taper/tensor.h"

namespace taper {

class Model;
class Value;

using List = std::vector<Value>;
using Fields = std::vector<std::pair<std::string, Value>>;

struct Bytes {
  std::string data;
};

struct Tuple {
  List items;
};

struct Set {
  List items;
};

struct Dict {
  std::vector<std::pair<Value, Value>> items;
};

// A dataclass, a named tuple or a member of an enum. The model has a class of this name.
struct Record {
  enum class Form : std::uint8_t { Dataclass, NamedTuple, Enum };

  std::string type;
  Fields fields;  // An enum's are "name" and "value", and either is enough.
  Form form = Form::Dataclass;
  std::string module{};  // Needed only if several have such a class.
  bool isState = false;  // The fields are all of an object that exists, and not arguments to make one with.
};

// Says how a C++ type becomes a Value and back. Specialise it for your own, with `to` and `from` as those below have.
template <typename T>
struct Converter;

class TAPER_API Value {
 public:
  // In the order of Variant.
  // clang-format off
  enum class Kind : std::uint8_t {
    None, Bool, Int, Float, Complex, Str, Bytes, DType, Tensor, List, Tuple, Set, Dict, Record, Model
  };
  // clang-format on
  using Variant =
      std::variant<std::monostate, bool, std::int64_t, double, std::complex<double>, std::string, Bytes, DType, Tensor,
                   List, Tuple, Set, Dict, std::shared_ptr<const Record>, std::shared_ptr<const Model>>;

  Value() = default;
  Value(std::nullopt_t /*none*/) {}
  Value(std::nullptr_t /*none*/) {}
  Value(const char* text) : variant_(std::string(text)) {}

  template <typename T>
    requires(!std::is_same_v<std::remove_cvref_t<T>, Value> && requires { sizeof(Converter<std::remove_cvref_t<T>>); })
  Value(T&& value) : Value(Converter<std::remove_cvref_t<T>>::to(std::forward<T>(value))) {}

  template <typename T, typename... Arguments>
  explicit Value(std::in_place_type_t<T> type, Arguments&&... arguments)
      : variant_(type, std::forward<Arguments>(arguments)...) {}

  Kind kind() const { return static_cast<Kind>(variant_.index()); }
  bool isNone() const { return kind() == Kind::None; }
  const Variant& variant() const { return variant_; }

  // These throw a taper::Error if the value is of another kind, or lacks the item.
  template <typename T>
  T as() const {
    return Converter<T>::from(*this);
  }
  const List& items() const;  // Of a list, tuple or set.
  const Record& record() const { return *get<std::shared_ptr<const Record>>("a dataclass, named tuple or enum"); }
  std::size_t size() const;                             // Also of a dict or a record.
  const Value& operator[](std::size_t index) const;     // Of a list, tuple or named tuple.
  const Value& operator[](std::string_view key) const;  // Of a dict or a record.

  template <typename T>
  const T& get(std::string_view description) const {
    const T* held = std::get_if<T>(&variant_);
    if (!held) refuse(description);
    return *held;
  }
  [[noreturn]] void refuse(std::string_view expected) const;

  std::string toString() const;  // Much as `repr` gives it.

 private:
  Variant variant_;
};

namespace detail {

template <typename T>
struct Held {
  static Value to(T value) { return Value(std::in_place_type<T>, std::move(value)); }
};

template <typename T>
concept Mapping = std::ranges::range<T> && requires { typename T::mapped_type; };

template <typename T>
concept Text = std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;

template <typename T>
concept Collection = std::ranges::range<T> && !Mapping<T> && !Text<T> && !std::is_array_v<T>;

[[noreturn]] TAPER_API void refuseOverflow();

}  // namespace detail

template <>
struct Converter<Value> {
  static Value from(const Value& value) { return value; }
};

template <>
struct Converter<bool> : detail::Held<bool> {
  static bool from(const Value& value) { return value.get<bool>("a bool"); }
};

template <>
struct Converter<Tensor> : detail::Held<Tensor> {
  static Tensor from(const Value& value) { return value.get<Tensor>("a Tensor"); }
};

template <>
struct Converter<DType> : detail::Held<DType> {
  static DType from(const Value& value) { return value.get<DType>("a dtype"); }
};

template <>
struct Converter<Bytes> : detail::Held<Bytes> {
  static Bytes from(const Value& value) { return value.get<Bytes>("bytes"); }
};

template <>
struct Converter<Tuple> : detail::Held<Tuple> {
  static Tuple from(const Value& value) { return value.get<Tuple>("a tuple"); }
};

template <>
struct Converter<Set> : detail::Held<Set> {
  static Set from(const Value& value) { return value.get<Set>("a set"); }
};

template <>
struct Converter<Dict> : detail::Held<Dict> {
  static Dict from(const Value& value) { return value.get<Dict>("a dict"); }
};

template <>
struct Converter<Record> {
  static Value to(Record record) {
    return detail::Held<std::shared_ptr<const Record>>::to(std::make_shared<const Record>(std::move(record)));
  }
  static Record from(const Value& value) { return value.record(); }
};

template <std::integral T>
struct Converter<T> {
  static Value to(T number) {
    if (!std::in_range<std::int64_t>(+number)) detail::refuseOverflow();
    return Value(std::in_place_type<std::int64_t>, static_cast<std::int64_t>(number));
  }
  static T from(const Value& value) {
    const std::int64_t number =
        value.kind() == Value::Kind::Bool ? value.as<bool>() : value.get<std::int64_t>("an int");
    if (!std::cmp_equal(+static_cast<T>(number), number)) detail::refuseOverflow();
    return static_cast<T>(number);
  }
};

template <std::floating_point T>
struct Converter<T> {
  static Value to(T number) { return Value(std::in_place_type<double>, static_cast<double>(number)); }
  static T from(const Value& value) {
    return value.kind() == Value::Kind::Int ? static_cast<T>(value.as<std::int64_t>())
                                            : static_cast<T>(value.get<double>("a float"));
  }
};

template <typename T>
struct Converter<std::complex<T>> : detail::Held<std::complex<double>> {
  static std::complex<T> from(const Value& value) {
    return std::complex<T>(value.get<std::complex<double>>("a complex"));
  }
};

template <detail::Text T>
struct Converter<T> {
  static Value to(T text) { return Value(std::in_place_type<std::string>, std::move(text)); }
  static T from(const Value& value) { return value.get<std::string>("a str"); }
};

template <typename T>
struct Converter<std::optional<T>> {
  static Value to(const std::optional<T>& maybe) { return maybe ? Value(*maybe) : Value(); }
  static std::optional<T> from(const Value& value) {
    return value.isNone() ? std::nullopt : std::optional(value.as<T>());
  }
};

template <typename... Ts>
struct Converter<std::tuple<Ts...>> {
  static Value to(const std::tuple<Ts...>& items) {
    return std::apply([](const Ts&... each) { return Converter<Tuple>::to({List{Value(each)...}}); }, items);
  }
  static std::tuple<Ts...> from(const Value& value) {
    if (value.size() != sizeof...(Ts)) value.refuse("a tuple of " + std::to_string(sizeof...(Ts)) + " items");
    [[maybe_unused]] std::size_t index = 0;
    return std::tuple<Ts...>{value[index++].as<Ts>()...};
  }
};

template <typename First, typename Second>
struct Converter<std::pair<First, Second>> {
  static Value to(const std::pair<First, Second>& pair) { return std::tuple<First, Second>(pair); }
  static std::pair<First, Second> from(const Value& value) {
    return std::make_from_tuple<std::pair<First, Second>>(value.as<std::tuple<First, Second>>());
  }
};

// A set becomes a set, and any other range a list.
template <detail::Collection T>
struct Converter<T> {
  using Item = std::ranges::range_value_t<T>;

  static Value to(const T& all) {
    List items;
    for (const Item& each : all) items.emplace_back(each);
    if constexpr (requires { typename T::key_type; }) {
      return Converter<Set>::to({std::move(items)});
    } else {
      return detail::Held<List>::to(std::move(items));
    }
  }
  static T from(const Value& value) {
    T all;
    for (const Value& each : value.items()) all.insert(all.end(), each.as<Item>());
    return all;
  }
};

template <detail::Mapping T>
struct Converter<T> {
  static Value to(const T& all) {
    Dict dict;
    for (const auto& [key, item] : all) dict.items.emplace_back(key, item);
    return dict;
  }
  static T from(const Value& value) {
    T all;
    for (const auto& [key, item] : value.get<Dict>("a dict").items)
      all.emplace(key.template as<typename T::key_type>(), item.template as<typename T::mapped_type>());
    return all;
  }
};

}  // namespace taper
