// Python's equality, ordering and hashing of any values, as containers need them.
#pragma once

#include <compare>

#include "runtime/value.h"

namespace taper::rt {

bool equal(const Value& left, const Value& right);

// How containers compare their items: a NaN finds itself.
inline bool sameOrEqual(const Value& left, const Value& right) { return left.isSame(right) || equal(left, right); }

enum class Ordering : std::uint8_t { Less, LessEqual, Greater, GreaterEqual };

// Raises TypeError for values that have no order.
bool ordered(const Value& left, Ordering ordering, const Value& right);

// Exact, also between an int and a float.
std::partial_ordering compareNumbers(const Value& left, const Value& right);

// Equal to Python's for numbers. Raises TypeError for a list, dict or set.
std::size_t hashOf(const Value& value);

inline constexpr std::uint64_t kHashModulus = (std::uint64_t{1} << 61U) - 1;

inline std::size_t hashInt(std::int64_t number) {
  if (static_cast<std::uint64_t>(number) < kHashModulus) [[likely]]
    return number;
  const std::int64_t rest = number % static_cast<std::int64_t>(kHashModulus);
  return rest == -1 ? -2 : rest;
}

// The same as hashOf, for a value in which nothing has a special method.
std::size_t hashPlain(const Value& value);

// The built-in classes' own methods, which a subclass's may call. They use the special methods of items only.
bool equalAsBuiltins(const Value& left, const Value& right);
bool orderedAsBuiltins(const Value& left, Ordering ordering, const Value& right);
std::size_t hashAsBuiltin(const Value& value);

}  // namespace taper::rt
