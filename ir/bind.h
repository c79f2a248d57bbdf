// Makes a registry entry from a plain C++ lambda:
//   define(ops, "int.add(a: int, b: int) -> int", kRaises, [](Int a, Int b) { return rt::add(a, b); });
// The lambda may throw rt::Error. It need not check its operands' tags, which the signature guarantees.
#pragma once

#include <string>
#include <type_traits>

#include "ir/op.h"
#include "runtime/error.h"
#include "runtime/str.h"

namespace taper::ir {

using Int = std::int64_t;
using Rest = std::span<const rt::Value>;

// The ints, or integer tensors of one element, in a tuple or list. Raises TypeError for anything else.
rt::Dims dimsOf(const rt::Value& sequence);

// `like` is None for a contiguous layout, or strides whose order it follows.
rt::Layout layoutLike(rt::DType dtype, const rt::Dims& sizes, const rt::Value& like);

// The member of an enum that an int operand stands for.
template <typename Enum>
Enum choice(Int number, Enum last) {
  if (number < 0 || number > static_cast<Int>(last))
    rt::raise(rt::ErrorKind::ValueError, "{} is not one of the choices", number);
  return static_cast<Enum>(number);
}

inline rt::Tensor* tensorOrNull(const rt::Value& operand) {
  return operand.is(rt::Tag::Tensor) ? &operand.as<rt::Tensor>() : nullptr;
}

namespace binding {

template <typename Parameter>
decltype(auto) unwrap(Rest operands, std::size_t index) {
  using T = std::remove_cvref_t<Parameter>;
  if constexpr (std::is_same_v<T, Rest>) {
    return operands.subspan(index);
  } else if constexpr (std::is_same_v<T, rt::Value>) {
    return operands[index];
  } else if constexpr (std::is_same_v<T, double>) {
    return operands[index].asFloat();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return static_cast<T>(operands[index].asInt());
  } else if constexpr (std::is_same_v<T, std::string_view>) {
    return rt::textOf(operands[index]);
  } else if constexpr (std::is_same_v<T, rt::Dims>) {
    return dimsOf(operands[index]);
  } else {
    return operands[index].as<T>();
  }
}

template <typename T>
rt::Value wrap(T result) {
  if constexpr (std::is_same_v<T, bool>) {
    return rt::Value::ofBool(result);
  } else if constexpr (std::is_integral_v<T>) {
    return rt::Value::ofInt(static_cast<Int>(result));
  } else if constexpr (std::is_same_v<T, double>) {
    return rt::Value::ofFloat(result);
  } else if constexpr (std::is_same_v<T, rt::DType>) {
    return rt::Value::ofDType(result);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return rt::Str::make(result);
  } else {
    return result;
  }
}

template <typename Lambda, typename Result, typename... Parameters, std::size_t... Indices>
rt::Value call(Result (Lambda::*)(Parameters...) const, [[maybe_unused]] Rest operands,
               std::index_sequence<Indices...>) {
  if constexpr (std::is_void_v<Result>) {
    Lambda()(unwrap<Parameters>(operands, Indices)...);
    return rt::Value::none();
  } else {
    return wrap(Lambda()(unwrap<Parameters>(operands, Indices)...));
  }
}

template <typename Lambda, typename Result, typename... Parameters>
constexpr auto indices(Result (Lambda::*)(Parameters...) const) {
  return std::index_sequence_for<Parameters...>();
}

template <typename Lambda>
bool kernel(const OpDef& /*op*/, Rest operands, rt::Value& result) noexcept {
  return rt::guarded([&] { result = call(&Lambda::operator(), operands, indices(&Lambda::operator())); });
}

}  // namespace binding

template <typename Lambda>
void define(Registry& ops, std::string_view signature, Effects effects, Lambda /*body*/,
            const TensorRule* rule = nullptr) {
  ops.add({signature, effects, binding::kernel<Lambda>, rule});
}

}  // namespace taper::ir
