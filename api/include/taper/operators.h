// C++ functions that scripts and archives call as `torch.ops.space.name(...)`.
#pragma once

#include <functional>

#include "taper/error.h"

namespace taper {

using Operator = std::function<Value(std::span<const Value>)>;

// For the whole process, under a name such as "space::name". It replaces an earlier one, and an empty one removes that.
// It runs on the thread that has called the model, and so perhaps on several at once. What it throws is raised in the
// script.
TAPER_API void registerOperator(const std::string& name, Operator function);

namespace detail {

template <typename Result, typename... Parameters>
Operator adapted(const std::string& name, std::function<Result(Parameters...)> function) {
  return [name, function](std::span<const Value> arguments) {
    if (arguments.size() != sizeof...(Parameters)) {
      throw Error("TypeError", name + " takes " + std::to_string(sizeof...(Parameters)) + " arguments, but got " +
                                   std::to_string(arguments.size()));
    }
    [[maybe_unused]] std::size_t index = 0;
    std::tuple<std::remove_cvref_t<Parameters>...> converted{
        arguments[index++].as<std::remove_cvref_t<Parameters>>()...};
    if constexpr (std::is_void_v<Result>) {
      return std::apply(function, converted), Value();
    } else {
      return Value(std::apply(function, converted));
    }
  };
}

}  // namespace detail

// A function of any types that a Value converts to and from.
template <typename Function>
  requires(!std::is_same_v<Function, Operator> && !std::is_null_pointer_v<Function>)
void registerOperator(const std::string& name, Function function) {
  using Typed = decltype(std::function(function));
  if constexpr (std::is_same_v<Typed, Operator>) {
    registerOperator(name, Operator(std::move(function)));
  } else {
    registerOperator(name, detail::adapted(name, Typed(std::move(function))));
  }
}

}  // namespace taper
