// The special functions that the C library lacks, to nearly the precision of a double. NVRTC compiles this text too, so
// it includes nothing: special.h and cuda/kernels/special.cuh each give it the C library and `logGamma`.
#pragma once

namespace taper::rt {

inline constexpr double kPi = 3.141592653589793;
inline constexpr double kInverseRootPi = 0.5641895835477563;
inline constexpr double kRootTwo = 1.4142135623730951;
inline constexpr double kEpsilon = 0x1p-52;

inline double infinity() { return -log(0.0); }
inline double notANumber() { return nan(""); }

// B2, B4, B6...
inline constexpr int kBernoulliCount = 10;
inline constexpr double kBernoulli[kBernoulliCount] = {1.0 / 6,       -1.0 / 30,      1.0 / 42, -1.0 / 30,
                                                       5.0 / 66,      -691.0 / 2730,  7.0 / 6,  -3617.0 / 510,
                                                       43867.0 / 798, -174611.0 / 330};

// Past this, the series for an incomplete gamma function would need thousands of terms.
inline constexpr double kLargeShape = 1e6;

// The upper one if `isUpper`.
inline double incompleteGamma(double a, double x, bool isUpper) {
  const auto side = [&](double lower) { return isUpper ? 1 - lower : lower; };
  if (!(a >= 0 && x >= 0) || (a == 0 && x == 0) || (isinf(a) && isinf(x))) return notANumber();
  if (a == 0 || isinf(x)) return side(1);
  if (x == 0 || isinf(a)) return side(0);
  if (a > kLargeShape) {
    // Wilson and Hilferty: the cube root of a gamma variable is nearly normal.
    const double deviation = (cbrt(x / a) - 1 + 1 / (9 * a)) * 3 * sqrt(a);
    return erfc((isUpper ? deviation : -deviation) / kRootTwo) / 2;
  }
  const double front = exp(a * log(x) - x - logGamma(a));
  if (x < a + 1) {
    double sum = 0;
    for (double term = 1 / a, next = a + 1; term > sum * kEpsilon; term *= x / next++) sum += term;
    return side(front * sum);
  }
  // A continued fraction, by Lentz's method.
  double numerators = infinity();
  double denominators = 1 / (x + 1 - a);
  double fraction = denominators;
  for (int step = 1; step < 100'000; ++step) {
    const double above = step * (a - step);
    const double below = x + 1 - a + 2 * step;
    denominators = 1 / (below + above * denominators);
    numerators = below + above / numerators;
    fraction *= numerators * denominators;
    if (!(fabs(numerators * denominators - 1) > kEpsilon)) break;
  }
  return isUpper ? front * fraction : 1 - front * fraction;
}

// exp(x^2) erfc(x)
inline double scaledErfc(double x) {
  if (!(x > 12)) return exp(x * x) * erfc(x);
  double sum = 0;
  double term = 1;
  for (int k = 1; fabs(term) > kEpsilon; ++k) {
    sum += term;
    term *= (1 - 2 * k) / (2 * x * x);
  }
  return sum * kInverseRootPi / x;
}

// The x at which erfc is `tail`, which is at most a half. Newton's method on its logarithm, which is nearly a parabola.
inline double inverseErfc(double tail) {
  if (tail == 0) return infinity();
  const double target = log(tail);
  double x = sqrt(-target - log(1 - target) / 2);
  for (int step = 0; step < 20; ++step) {
    const double scaled = scaledErfc(x);
    const double change = (log(scaled) - x * x - target) * scaled / (2 * kInverseRootPi);
    x += change;
    if (fabs(change) < 1e-9) break;
  }
  return x;
}

inline double scaledBessel(int order, double x) {
  double sum = 0;
  if (x < 20) {
    double term = order == 0 ? 1 : x / 2;
    for (int k = 1; term > sum * kEpsilon; ++k) {
      sum += term;
      term *= x * x / (4 * k * (k + order));
    }
    return sum * exp(-x);
  }
  double term = 1;
  for (int k = 1; k < 40 && fabs(term) > kEpsilon; ++k) {
    sum += term;
    term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x);
  }
  return sum / sqrt(2 * kPi * x);
}

inline double digamma(double x) {
  if (x == 0) return copysign(infinity(), -x);
  if (x < 0 && x == trunc(x)) return notANumber();
  double sum = x < 0 ? -kPi / tan(kPi * (x - trunc(x))) : 0;
  x = x < 0 ? 1 - x : x;
  while (x < 10) sum -= 1 / x++;
  double power = 1;
  for (int k = 1; k <= 8; ++k) {
    power /= x * x;
    sum -= kBernoulli[k - 1] * power / (2 * k);
  }
  return sum + log(x) - 0.5 / x;
}

// Hurwitz's, from some terms of the sum, and Euler and Maclaurin's formula for the rest.
inline double zeta(double s, double q) {
  if (s == 1) return infinity();
  if (!(s > 1) || isnan(q)) return notANumber();
  if (q <= 0 && q == floor(q)) return infinity();
  if (q < 0 && (s != floor(s) || q < -1e7)) return notANumber();
  double sum = 0;
  for (int terms = 0; terms < 10 || q < 10; ++terms) sum += pow(q++, -s);
  const double next = pow(q, -s);
  if (next == 0) return sum;
  sum += next * (q / (s - 1) + 0.5);
  double factor = next * s / (2 * q);
  for (int k = 1; k <= kBernoulliCount; ++k) {
    sum += kBernoulli[k - 1] * factor;
    factor *= (s + 2 * k - 1) * (s + 2 * k) / ((2 * k + 1) * (2 * k + 2) * q * q);
  }
  return sum;
}

// The regularised incomplete gamma functions, which add up to 1.
inline double lowerGamma(double a, double x) { return incompleteGamma(a, x, false); }
inline double upperGamma(double a, double x) { return incompleteGamma(a, x, true); }

inline double inverseErf(double y) {
  if (!(fabs(y) <= 1)) return notANumber();
  if (fabs(y) > 0.5) return copysign(inverseErfc(1 - fabs(y)), y);
  // The start of its series, and two steps of Halley's method.
  double x = y / (2 * kInverseRootPi) * (1 + kPi / 12 * y * y);
  for (int step = 0; step < 2 && y != 0; ++step) {
    const double error = erf(x) - y;
    x -= error / (2 * kInverseRootPi * exp(-x * x) + x * error);
  }
  return x;
}

inline double normalQuantile(double p) {
  if (!(p >= 0 && p <= 1)) return notANumber();
  return kRootTwo * (p < 0.25 ? -inverseErfc(2 * p) : inverseErf(2 * p - 1));
}

// The modified Bessel functions of the first kind, times exp(-|x|).
inline double scaledBessel0(double x) { return scaledBessel(0, fabs(x)); }
inline double scaledBessel1(double x) { return copysign(scaledBessel(1, fabs(x)), x); }

}  // namespace taper::rt
