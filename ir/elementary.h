// exp, log, tanh, erf, sin and cos for float32, as formulas that inline and vectorise. The coefficients are minimax
// fits for relative error, and test/unit/ir/elementary_test.cpp holds each function to its bound. NaN, infinities,
// signed zeros and denormals behave as in the C library. float64 calls that library.
#pragma once

#include <limits>
#include <numbers>

#include "ir/lanes.h"

namespace taper::ir::lanes {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kLn2High = 0.693147182;
inline constexpr double kLn2Low = -1.90465432e-09;

inline constexpr LibraryFunction kExp{"exp", std::exp};
inline constexpr LibraryFunction kExpm1{"expm1", std::expm1};
inline constexpr LibraryFunction kLog{"log", std::log};
inline constexpr LibraryFunction kLog1P{"log1p", std::log1p};
inline constexpr LibraryFunction kTanh{"tanh", std::tanh};
inline constexpr LibraryFunction kErf{"erf", std::erf};
inline constexpr LibraryFunction kSin{"sin", std::sin};
inline constexpr LibraryFunction kCos{"cos", std::cos};

// The coefficients go from the constant term up.
template <Number X>
X polynomial(X x, double first, auto... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return like(x, first);
  } else {
    return multiplyAdd(polynomial(x, rest...), x, first);
  }
}

// NaN passes through.
template <Number X>
X clamp(X x, double low, double high) {
  const X raised = select(x < low, low, x);
  return select(raised > high, high, raised);
}

// (e^x - 1) / x, for x within half of ln 2 of zero.
template <Number X>
X expSlope(X x) {
  return polynomial(x, 1, 0.49999994, 0.166665211, 0.041668389, 0.0083687352, 0.00138145604);
}

template <Number X>
X exp(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kExp, x);
  } else {
    // Masked scores make zero a common result. It is not left to underflow, which is very slow on some processors.
    const auto vanishes = x < -104;
    const X bounded = select(vanishes, 0, select(x > 89.5, 89.5, x));
    const X n = roundEven(bounded * std::numbers::log2e);
    const X r = multiplyAdd(n, -kLn2Low, multiplyAdd(n, -kLn2High, bounded));
    const X power = multiplyAdd(expSlope(r), r, 1);
    return select(vanishes, 0, scale(power, n));
  }
}

template <Number X>
X expm1(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kExpm1, x);
  } else {
    const X near = x * expSlope(x);
    return select(abs(x) < 0.3465, near, exp(x) - 1);
  }
}

// The power of two, as bits of a float's exponent field, that brings a positive normal number into [2/3, 4/3).
template <Number X>
auto exponentField(X x) {
  return (reinterpret<std::int32_t>(x) - 0x3F2AAAAB) & -0x800000;
}

// log(2^exponent * (1 + f))
template <Number X>
X logOfParts(X exponent, X f) {
  const X tail = polynomial(f, -0.499999374, 0.333331972, -0.250078201, 0.200111687, -0.164159611, 0.139958069,
                            -0.153885394, 0.140263587);
  return multiplyAdd(exponent, kLn2High, multiplyAdd(tail * f, f, f));
}

template <Number X>
X log(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kLog, x);
  } else {
    const auto tiny = x < 0x1p-126;
    const X normal = select(tiny, x * 0x1p23, x);
    const auto field = exponentField(normal);
    const X exponent = convert<float>(field >> 23);
    const X result = logOfParts(select(tiny, exponent - 23, exponent),
                                reinterpret<float>(reinterpret<std::int32_t>(normal) - field) - 1);
    return select(x > 0, select(x < kInfinity, result, x), select(equal(x, 0), like(x, -kInfinity), kNaN));
  }
}

template <Number X>
X log1p(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kLog1P, x);
  } else {
    // f = (1 + x) / 2^e - 1, arranged so that the 1 never rounds x away. The factor is 4 / 2^e, to stay normal.
    const auto field = exponentField(x + 1);
    const X factor = reinterpret<float>(0x40800000 - field) * 0.25;
    const X result = logOfParts(convert<float>(field >> 23), multiplyAdd(x, factor, factor - 1));
    const X special = select(equal(x, -1), like(x, -kInfinity), kNaN);
    return select(x > -1, select(x < kInfinity, copySign(result, x), x), special);
  }
}

template <Number X>
X tanh(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kTanh, x);
  } else {
    const X bounded = clamp(x, -9.5, 9.5);
    const X s = bounded * bounded;
    const X above = bounded * polynomial(s, 1, 0.133775011, 0.00349129224, 2.05341239e-05, 1.3242909e-08);
    return clamp(above / polynomial(s, 1, 0.46710822, 0.0258609205, 0.000327842397, 7.73248303e-07), -1, 1);
  }
}

template <Number X>
X sigmoid(X x) {
  return 1 / (1 + exp(-x));
}

template <Number X>
X erf(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kErf, x);
  } else {
    const X bounded = clamp(x, -4.25, 4.25);
    const X s = bounded * bounded;
    const X above =
        bounded * polynomial(s, 1.12837911, 0.193545878, 0.05310186, 0.00388338161, 0.000284567242, 1.98678208e-06);
    return clamp(above / polynomial(s, 1, 0.504858136, 0.115350343, 0.0152073251, 0.0011855812, 3.74202427e-05), -1, 1);
  }
}

// sin(x + quarters * pi / 2). Three floats of pi / 2 are enough to reduce all but huge angles.
template <Number X>
X nearSine(X x, int quarters) {
  const X n = roundEven(x * (2 * std::numbers::inv_pi));
  const X r = multiplyAdd(n, 1.71512451e-15, multiplyAdd(n, 4.37113883e-08, multiplyAdd(n, -1.57079637, x)));
  const X s = r * r;
  const X sine = multiplyAdd(r * s, polynomial(s, -0.166666538, 0.00833209977, -0.000195069428), r);
  const X cosine = polynomial(s, 1, -0.5, 0.0416666158, -0.00138865656, 2.43727354e-05);
  const auto quadrant = reinterpret<std::int32_t>(n + 0x1.8p23) + quarters;
  const auto near = reinterpret<std::int32_t>(select(equal(quadrant & 1, 0), sine, cosine)) ^ (quadrant & 2) << 30;
  return reinterpret<float>(near);
}

template <Number X>
X shiftedSine(X x, int quarters, const LibraryFunction& library) {
  const auto isFar = abs(x) > 65536;
  return select(isFar, callWhere(isFar, library, x, x), nearSine(x, quarters));
}

template <Number X>
X sin(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kSin, x);
  } else {
    return select(equal(x, 0), x, shiftedSine(x, 0, kSin));
  }
}

template <Number X>
X cos(X x) {
  if constexpr (kHolds<X, double>) {
    return call(kCos, x);
  } else {
    return shiftedSine(x, 1, kCos);
  }
}

}  // namespace taper::ir::lanes
