// The two kinds of number that a formula runs on. A formula is a generic lambda, written once with the operators and
// functions here. On Lane<T> it computes, and the compiler vectorises the loop around it; on Symbol<T> it builds a
// ScalarGraph for the fuser. Both mean the same operation by operation, so the tiers agree to the last bit.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "ir/scalar.h"

namespace taper::ir::lanes {

template <typename T>
struct Lane {
  using Element = T;
  T value;
};

template <typename T>
struct Symbol {
  using Element = T;
  ScalarGraph* graph;
  ScalarId id;
};

template <typename X>
concept Number = std::is_same_v<X, Lane<typename X::Element>> || std::is_same_v<X, Symbol<typename X::Element>>;

template <typename X, typename T>
inline constexpr bool kHolds = std::is_same_v<typename X::Element, T>;

template <typename X>
inline constexpr bool kIsFloat = std::is_floating_point_v<typename X::Element>;

template <typename T>
inline constexpr rt::DType kDType = std::is_same_v<T, bool>           ? rt::DType::Bool
                                    : std::is_same_v<T, std::int32_t> ? rt::DType::Int32
                                    : std::is_same_v<T, std::int64_t> ? rt::DType::Int64
                                    : std::is_same_v<T, float>        ? rt::DType::Float32
                                                                      : rt::DType::Float64;

// What each ScalarOp means.
template <ScalarOp Op, typename R, typename A, typename B = A, typename C = A>
[[gnu::always_inline]] inline R evaluate(A a, [[maybe_unused]] B b = {}, [[maybe_unused]] C c = {}) {
  using enum ScalarOp;
  using Wrapping = std::conditional_t<std::is_floating_point_v<A>, A, std::uint64_t>;
  // clang-format off
  if constexpr (Op == Add) return static_cast<R>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
  if constexpr (Op == Subtract) return static_cast<R>(static_cast<Wrapping>(a) - static_cast<Wrapping>(b));
  if constexpr (Op == Multiply) return static_cast<R>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
  if constexpr (Op == Negate) return static_cast<R>(-static_cast<Wrapping>(a));
  if constexpr (Op == ShiftLeft) return static_cast<R>(static_cast<Wrapping>(a) << b);
  if constexpr (Op == ShiftRight) return a >> b;
  if constexpr (Op == Divide) return a / b;
  if constexpr (Op == Abs) return std::abs(a);
  if constexpr (Op == Sqrt) return std::sqrt(a);
  if constexpr (Op == Floor) return std::floor(a);
  if constexpr (Op == Ceil) return std::ceil(a);
  if constexpr (Op == Truncate) return std::trunc(a);
  if constexpr (Op == RoundEven) return std::rint(a);
  if constexpr (Op == CopySign) return std::copysign(a, b);
  if constexpr (Op == MultiplyAdd) return std::fma(a, b, c);
  if constexpr (Op == Less) return a < b;
  if constexpr (Op == LessEqual) return a <= b;
  if constexpr (Op == Equal) return a == b;
  if constexpr (Op == NotEqual) return a != b;
  if constexpr (Op == And) return a & b;
  if constexpr (Op == Or) return a | b;
  if constexpr (Op == Xor) return a ^ b;
  if constexpr (Op == Select) return a ? b : c;
  if constexpr (Op == Convert) return rt::convert<R>(a);
  if constexpr (Op == Reinterpret) return std::bit_cast<R>(a);
  // clang-format on
  if constexpr (Op == Scale) {
    // In two steps, because 2^b itself may be out of range. The low bits of `whole` are b, even for a NaN `a`.
    const auto whole = std::bit_cast<std::uint32_t>(b + 0x1.8p23F);
    const std::uint32_t half = whole >> 1U;
    return a * std::bit_cast<float>((half + 127) << 23U) * std::bit_cast<float>((whole - half + 127) << 23U);
  }
}

template <ScalarOp Op, typename R, typename... T>
[[gnu::always_inline]] inline Lane<R> apply(Lane<T>... operands) {
  return {evaluate<Op, R>(operands.value...)};
}

template <ScalarOp Op, typename R, typename First, typename... T>
Symbol<R> apply(Symbol<First> first, Symbol<T>... rest) {
  Scalar scalar{Op, kDType<R>};
  std::ranges::copy(std::array{first.id, rest.id...}, scalar.operands.begin());
  return {first.graph, first.graph->add(scalar)};
}

// A literal or a number as a number of the same kind and type as `model`.
template <Number X, typename Y>
[[gnu::always_inline]] inline X like([[maybe_unused]] X model, Y value) {
  using T = typename X::Element;
  if constexpr (std::is_same_v<X, Y>) {
    return value;
  } else if constexpr (std::is_same_v<X, Lane<T>>) {
    return {static_cast<T>(value)};
  } else {
    const rt::Value number = std::is_integral_v<Y> ? rt::Value::ofInt(static_cast<std::int64_t>(value))
                                                   : rt::Value::ofFloat(static_cast<double>(value));
    return {model.graph, model.graph->constant(number, kDType<T>)};
  }
}

// The first of the two that is not a literal.
template <typename A, typename B>
[[gnu::always_inline]] inline auto modelOf([[maybe_unused]] A a, [[maybe_unused]] B b) {
  if constexpr (Number<A>) {
    return a;
  } else {
    return b;
  }
}

#define TAPER_BINARY(name, op, Result, first, second)                                            \
  template <typename A, typename B>                                                              \
    requires(Number<A> || Number<B>)                                                             \
  [[gnu::always_inline]] inline auto name(A a, B b) {                                            \
    using Same [[maybe_unused]] = typename decltype(modelOf(a, b))::Element;                     \
    return apply<ScalarOp::op, Result>(like(modelOf(a, b), first), like(modelOf(a, b), second)); \
  }
TAPER_BINARY(operator+, Add, Same, a, b)
TAPER_BINARY(operator-, Subtract, Same, a, b)
TAPER_BINARY(operator*, Multiply, Same, a, b)
TAPER_BINARY(operator/, Divide, Same, a, b)
TAPER_BINARY(operator&, And, Same, a, b)
TAPER_BINARY(operator|, Or, Same, a, b)
TAPER_BINARY(operator^, Xor, Same, a, b)
TAPER_BINARY(operator<<, ShiftLeft, Same, a, b)
TAPER_BINARY(operator>>, ShiftRight, Same, a, b)
TAPER_BINARY(operator<, Less, bool, a, b)
TAPER_BINARY(operator>, Less, bool, b, a)
TAPER_BINARY(operator<=, LessEqual, bool, a, b)
TAPER_BINARY(operator>=, LessEqual, bool, b, a)
TAPER_BINARY(equal, Equal, bool, a, b)
TAPER_BINARY(notEqual, NotEqual, bool, a, b)
TAPER_BINARY(copySign, CopySign, Same, a, b)
TAPER_BINARY(scale, Scale, Same, a, b)
#undef TAPER_BINARY

#define TAPER_UNARY(name, op)                           \
  template <Number X>                                   \
  [[gnu::always_inline]] inline X name(X x) {           \
    return apply<ScalarOp::op, typename X::Element>(x); \
  }
TAPER_UNARY(operator-, Negate)
TAPER_UNARY(abs, Abs)
TAPER_UNARY(sqrt, Sqrt)
TAPER_UNARY(floor, Floor)
TAPER_UNARY(ceil, Ceil)
TAPER_UNARY(truncate, Truncate)
TAPER_UNARY(roundEven, RoundEven)
#undef TAPER_UNARY

template <Number X>
[[gnu::always_inline]] inline X multiplyAdd(X a, auto b, auto c) {
  return apply<ScalarOp::MultiplyAdd, typename X::Element>(a, like(a, b), like(a, c));
}

[[gnu::always_inline]] inline auto select(Number auto test, auto then, auto otherwise) {
  const auto model = modelOf(then, otherwise);
  return apply<ScalarOp::Select, typename decltype(model)::Element>(test, like(model, then), like(model, otherwise));
}

template <typename T>
[[gnu::always_inline]] inline auto convert(Number auto x) {
  return apply<ScalarOp::Convert, T>(x);
}

template <typename T>
[[gnu::always_inline]] inline auto reinterpret(Number auto x) {
  return apply<ScalarOp::Reinterpret, T>(x);
}

// Only the lanes that are `needed` have a result.
template <typename T>
Lane<T> callWhere(Lane<bool> needed, const LibraryFunction& function, Lane<T> a, Lane<T> b) {
  return {needed.value ? static_cast<T>(function(a.value, b.value)) : 0};
}

template <typename T>
Symbol<T> callWhere(Symbol<bool> needed, const LibraryFunction& function, Symbol<T> a, Symbol<T> b) {
  return {a.graph,
          a.graph->add({ScalarOp::Call, kDType<T>, {a.id, b.id, needed.id}, std::bit_cast<std::int64_t>(&function)})};
}

template <Number X>
X call(const LibraryFunction& function, X a, X b) {
  return callWhere(convert<bool>(like(a, 1)), function, a, b);
}

template <Number X>
X call(const LibraryFunction& function, X x) {
  return call(function, x, x);
}

}  // namespace taper::ir::lanes
