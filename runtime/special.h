// The special functions that the C library lacks, to nearly the precision of a double.
#pragma once

namespace taper::rt {

double logGamma(double x);  // Unlike std::lgamma, it may be called on several threads.
double digamma(double x);
double zeta(double s, double q);  // Hurwitz's.

// The regularised incomplete gamma functions, which add up to 1.
double lowerGamma(double a, double x);
double upperGamma(double a, double x);

double scaledErfc(double x);  // exp(x^2) erfc(x)
double inverseErf(double y);
double normalQuantile(double p);

// The modified Bessel functions of the first kind, times exp(-|x|).
double scaledBessel0(double x);
double scaledBessel1(double x);

}  // namespace taper::rt
