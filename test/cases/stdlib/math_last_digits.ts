import math


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


for x in [0.5, 1, 2, 2.5, 4.9, 10, 23, 24, 100.3, 150.7, 171.6, 172, 1e306, 1e-30, 0, -1, -0.3, -1.6, -2.9, -150.2, -300.5, math.inf, -math.inf]:
    attempt(lambda: math.gamma(x))
    attempt(lambda: math.lgamma(x))
print(math.fsum([math.gamma(n / 7 + 0.01) for n in range(-60, 60)]), math.fsum([math.lgamma(n / 7 + 0.01) for n in range(-60, 60)]))
print([math.ulp(x) for x in (0.0, 1, -1e300, 5e-324, 1.7976931348623157e308, math.inf, math.nan)])
print(math.sumprod([1, 2], (3, 4)), math.sumprod([0.1] * 10, [1] * 10), math.sumprod([1e16, 0.1, -1e16], [1.0, 3.0, 1.0]))
print(math.sumprod([math.inf, 1.0], [1.0, 2.0]), math.sumprod(range(3), [0.5, 1.5, 2.5]), math.fsum([0.1] * 10))
attempt(lambda: math.sumprod([1], [1, 2]))
