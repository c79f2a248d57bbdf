#include "ir/ops/groups.h"
#include "ir/ops/pointwise.h"

namespace taper::ir {
namespace {

using lanes::kIsFloat;
using lanes::Number;

constexpr LibraryFunction kFmod{.name = "fmod", .binary = std::fmod};
constexpr LibraryFunction kPow{.name = "pow", .binary = std::pow};

// Defined for every divisor, since a vector's unused lanes hold anything. The kernel has already refused zero.
template <Number X>
X truncatedQuotient(X a, X b) {
  if constexpr (kIsFloat<X>) {
    return truncate(a / b);
  } else {
    return select(equal(b, -1), -a, a / select(equal(b, 0) | equal(b, -1), 1, b));
  }
}

// Has the sign of `a`.
template <Number X>
X truncatedRemainder(X a, X b) {
  if constexpr (kIsFloat<X>) {
    return call(kFmod, a, b);
  } else {
    return a - truncatedQuotient(a, b) * b;
  }
}

template <Number X>
auto roundsPastFloor(X remainder, X divisor) {
  return notEqual(remainder, 0) & ((remainder < 0) ^ (divisor < 0));
}

template <Number X>
X flooredQuotient(X a, X b) {
  const X remainder = truncatedRemainder(a, b);
  if constexpr (kIsFloat<X>) {
    const X exact = (a - remainder) / b;
    const X quotient = roundEven(select(roundsPastFloor(remainder, b), exact - 1, exact));
    return select(equal(b, 0), a / b, select(equal(quotient, 0), copySign(like(a, 0), a / b), quotient));
  } else {
    return truncatedQuotient(a, b) - select(roundsPastFloor(remainder, b), 1, like(a, 0));
  }
}

template <Number X>
X power(X base, X exponent) {
  if constexpr (kIsFloat<X>) {
    return call(kPow, base, exponent);
  } else {
    // Past 63 an even base has wrapped to zero, and the powers of an odd one repeat with a period of 2^62.
    X result = like(base, 1);
    X square = base;
    for (int bit = 0; bit < 63; ++bit, square = square * square)
      result = select(equal(exponent >> bit & 1, 0), result, result * square);
    return select((exponent < 0) & notEqual(base, 1) & notEqual(base, -1), 0, result);
  }
}

// Integers are whole already.
template <ScalarOp Op>
constexpr auto kRounded = []<typename X>(X x) {
  if constexpr (kIsFloat<X>) {
    return lanes::apply<Op, typename X::Element>(x);
  } else {
    return x;
  }
};

}  // namespace

void addArithmeticOps(Registry& ops) {
  using enum Promotion;
  pointwise<Common>(ops, "tensor.add", [](auto a, auto b) { return a + b; });
  pointwise<Numeric>(ops, "tensor.sub", [](auto a, auto b) { return a - b; });
  pointwise<Common>(ops, "tensor.mul", [](auto a, auto b) { return a * b; }).keepsFactorExact = true;
  pointwise<IntToFloat>(ops, "tensor.div", [](auto a, auto b) { return a / b; }).keepsFactorExact = true;
  pointwise<Numeric, Hazard::ZeroDivisor>(ops, "tensor.trunc_divide",
                                          [](auto a, auto b) { return truncatedQuotient(a, b); });
  pointwise<Numeric, Hazard::ZeroDivisor>(ops, "tensor.floor_divide",
                                          [](auto a, auto b) { return flooredQuotient(a, b); });
  pointwise<Numeric, Hazard::ZeroDivisor>(ops, "tensor.fmod", [](auto a, auto b) { return truncatedRemainder(a, b); });
  pointwise<Numeric, Hazard::ZeroDivisor>(ops, "tensor.remainder", [](auto a, auto b) {
    const auto remainder = truncatedRemainder(a, b);
    return select(roundsPastFloor(remainder, b), remainder + b, remainder);
  });
  pointwise<Common, Hazard::NegativeExponent>(ops, "tensor.pow", [](auto a, auto b) { return power(a, b); });
  pointwise<Common>(ops, "tensor.maximum", kMaximum);
  pointwise<Common>(ops, "tensor.minimum", kMinimum);
  pointwise<IntToFloat>(ops, "tensor.copysign", [](auto a, auto b) { return copySign(a, b); });
  pointwise<Choose>(ops, "tensor.where", [](auto test, auto a, auto b) { return select(notEqual(test, 0), a, b); });

  pointwise<Compare>(ops, "tensor.eq", [](auto a, auto b) { return equal(a, b); });
  pointwise<Compare>(ops, "tensor.ne", [](auto a, auto b) { return notEqual(a, b); });
  pointwise<Compare>(ops, "tensor.lt", [](auto a, auto b) { return a < b; });
  pointwise<Compare>(ops, "tensor.le", [](auto a, auto b) { return a <= b; });

  pointwise<Integral>(ops, "tensor.bitwise_and", [](auto a, auto b) { return a & b; });
  pointwise<Integral>(ops, "tensor.bitwise_or", [](auto a, auto b) { return a | b; });
  pointwise<Integral>(ops, "tensor.bitwise_xor", [](auto a, auto b) { return a ^ b; });
  pointwise<Integral>(ops, "tensor.shift_left",
                      [](auto a, auto b) { return select(equal(b & -64, 0), a << (b & 63), 0); });
  pointwise<Integral>(ops, "tensor.shift_right", [](auto a, auto b) { return a >> select(equal(b & -64, 0), b, 63); });

  pointwise<Numeric>(ops, "tensor.neg", [](auto x) { return -x; });
  pointwise<Numeric>(ops, "tensor.abs", []<typename X>(X x) {
    if constexpr (kIsFloat<X>) {
      return abs(x);
    } else {
      return select(x < 0, -x, x);
    }
  });
  pointwise<Common>(ops, "tensor.sign", [](auto x) { return select(x > 0, 1, select(x < 0, -1, like(x, 0))); });
  pointwise<Numeric>(ops, "tensor.floor", kRounded<ScalarOp::Floor>);
  pointwise<Numeric>(ops, "tensor.ceil", kRounded<ScalarOp::Ceil>);
  pointwise<Numeric>(ops, "tensor.trunc", kRounded<ScalarOp::Truncate>);
  pointwise<Numeric>(ops, "tensor.round", kRounded<ScalarOp::RoundEven>);
}

}  // namespace taper::ir
