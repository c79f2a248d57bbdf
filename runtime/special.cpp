#include "runtime/special.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace taper::rt {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;
using std::numbers::sqrt2;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

// B2, B4, B6...
constexpr std::array kBernoulli{1.0 / 6,       -1.0 / 30, 1.0 / 42,      -1.0 / 30,     5.0 / 66,
                                -691.0 / 2730, 7.0 / 6,   -3617.0 / 510, 43867.0 / 798, -174611.0 / 330};

// Past this, the series for an incomplete gamma function would need thousands of terms.
constexpr double kLargeShape = 1e6;

// The upper one if `isUpper`.
double incompleteGamma(double a, double x, bool isUpper) {
  const auto side = [&](double lower) { return isUpper ? 1 - lower : lower; };
  if (!(a >= 0 && x >= 0) || (a == 0 && x == 0) || (std::isinf(a) && std::isinf(x))) return kNaN;
  if (a == 0 || std::isinf(x)) return side(1);
  if (x == 0 || std::isinf(a)) return side(0);
  if (a > kLargeShape) {
    // Wilson and Hilferty: the cube root of a gamma variable is nearly normal.
    const double deviation = (std::cbrt(x / a) - 1 + 1 / (9 * a)) * 3 * std::sqrt(a);
    return std::erfc((isUpper ? deviation : -deviation) / sqrt2) / 2;
  }
  const double front = std::exp(a * std::log(x) - x - logGamma(a));
  if (x < a + 1) {
    double sum = 0;
    for (double term = 1 / a, next = a + 1; term > sum * kEpsilon; term *= x / next++) sum += term;
    return side(front * sum);
  }
  // A continued fraction, by Lentz's method.
  double numerators = kInfinity;
  double denominators = 1 / (x + 1 - a);
  double fraction = denominators;
  for (int step = 1; step < 100'000; ++step) {
    const double above = step * (a - step);
    const double below = x + 1 - a + 2 * step;
    denominators = 1 / (below + above * denominators);
    numerators = below + above / numerators;
    fraction *= numerators * denominators;
    if (!(std::abs(numerators * denominators - 1) > kEpsilon)) break;
  }
  return isUpper ? front * fraction : 1 - front * fraction;
}

// The x at which erfc is `tail`, which is at most a half. Newton's method on its logarithm, which is nearly a parabola.
double inverseErfc(double tail) {
  if (tail == 0) return kInfinity;
  const double target = std::log(tail);
  double x = std::sqrt(-target - std::log(1 - target) / 2);
  for (int step = 0; step < 20; ++step) {
    const double scaled = scaledErfc(x);
    const double change = (std::log(scaled) - x * x - target) * scaled / (2 * inv_sqrtpi);
    x += change;
    if (std::abs(change) < 1e-9) break;
  }
  return x;
}

double scaledBessel(int order, double x) {
  double sum = 0;
  if (x < 20) {
    double term = order == 0 ? 1 : x / 2;
    for (int k = 1; term > sum * kEpsilon; ++k) {
      sum += term;
      term *= x * x / (4 * k * (k + order));
    }
    return sum * std::exp(-x);
  }
  double term = 1;
  for (int k = 1; k < 40 && std::abs(term) > kEpsilon; ++k) {
    sum += term;
    term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * x);
  }
  return sum / std::sqrt(2 * pi * x);
}

}  // namespace

double logGamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double digamma(double x) {
  if (x == 0) return std::copysign(kInfinity, -x);
  if (x < 0) return x == std::trunc(x) ? kNaN : digamma(1 - x) - pi / std::tan(pi * (x - std::trunc(x)));
  double sum = 0;
  while (x < 10) sum -= 1 / x++;
  double power = 1;
  for (int k = 1; k <= 8; ++k) {
    power /= x * x;
    sum -= kBernoulli[k - 1] * power / (2 * k);
  }
  return sum + std::log(x) - 0.5 / x;
}

// Some terms of the sum, and Euler and Maclaurin's formula for the rest.
double zeta(double s, double q) {
  if (s == 1) return kInfinity;
  if (!(s > 1) || std::isnan(q)) return kNaN;
  if (q <= 0 && q == std::floor(q)) return kInfinity;
  if (q < 0 && (s != std::floor(s) || q < -1e7)) return kNaN;
  double sum = 0;
  for (int terms = 0; terms < 10 || q < 10; ++terms) sum += std::pow(q++, -s);
  const double next = std::pow(q, -s);
  if (next == 0) return sum;
  sum += next * (q / (s - 1) + 0.5);
  double factor = next * s / (2 * q);
  for (int k = 1; k <= std::ssize(kBernoulli); ++k) {
    sum += kBernoulli[k - 1] * factor;
    factor *= (s + 2 * k - 1) * (s + 2 * k) / ((2 * k + 1) * (2 * k + 2) * q * q);
  }
  return sum;
}

double lowerGamma(double a, double x) { return incompleteGamma(a, x, false); }
double upperGamma(double a, double x) { return incompleteGamma(a, x, true); }

double scaledErfc(double x) {
  if (!(x > 12)) return std::exp(x * x) * std::erfc(x);
  double sum = 0;
  double term = 1;
  for (int k = 1; std::abs(term) > kEpsilon; ++k) {
    sum += term;
    term *= (1 - 2 * k) / (2 * x * x);
  }
  return sum * inv_sqrtpi / x;
}

double inverseErf(double y) {
  if (!(std::abs(y) <= 1)) return kNaN;
  if (std::abs(y) > 0.5) return std::copysign(inverseErfc(1 - std::abs(y)), y);
  // The start of its series, and two steps of Halley's method.
  double x = y / (2 * inv_sqrtpi) * (1 + pi / 12 * y * y);
  for (int step = 0; step < 2 && y != 0; ++step) {
    const double error = std::erf(x) - y;
    x -= error / (2 * inv_sqrtpi * std::exp(-x * x) + x * error);
  }
  return x;
}

double normalQuantile(double p) {
  if (!(p >= 0 && p <= 1)) return kNaN;
  return sqrt2 * (p < 0.25 ? -inverseErfc(2 * p) : inverseErf(2 * p - 1));
}

double scaledBessel0(double x) { return scaledBessel(0, std::abs(x)); }
double scaledBessel1(double x) { return std::copysign(scaledBessel(1, std::abs(x)), x); }

}  // namespace taper::rt
