"""The gamma function by Lanczos' approximation. The C library's is as good, but its last digits are not Python's."""

_PI = 3.141592653589793
_LOG_PI = 1.1447298858494002
_INFINITY = 1e999
_G = 6.024680040776729583740234375
_SHIFT = 5.524680040776729583740234375
_TINY = 1e-20  # Below this, gamma(x) is 1 / x to every digit.


def _series(x: float):
    # The coefficients of a numerator and a denominator, from the constant term up.
    terms = [(23531376880.41076, 0.0), (42919803642.6491, 39916800.0), (35711959237.35567, 120543840.0),
             (17921034426.03721, 150917976.0), (6039542586.352028, 105258076.0), (1439720407.3117216, 45995730.0),
             (248874557.86205417, 13339535.0), (31426415.585400194, 2637558.0), (2876370.6289353725, 357423.0),
             (186056.26539522348, 32670.0), (8071.672002365816, 1925.0), (210.82427775157936, 66.0),
             (2.5066282746310002, 1.0)]
    top = bottom = 0.0
    if x < 5.0:
        for above, below in reversed(terms):
            top, bottom = top * x + above, bottom * x + below
    else:  # In powers of 1 / x, which cannot overflow.
        for above, below in terms:
            top, bottom = top / x + above, bottom / x + below
    return top / bottom


def _sin_pi(x: float):
    """sin(pi * x) for a positive x, reduced before the multiplication rounds it."""
    turn = x % 2.0
    quarter = int(2.0 * turn + 0.5)
    angle = _PI * (turn - quarter * 0.5)
    value = _ops.math.cos(angle) if quarter % 2 else _ops.math.sin(angle)
    return -value if quarter in (2, 3) else value


def _finite(result: float):
    if abs(result) == _INFINITY:
        raise OverflowError("math range error")
    return result


def _gamma(x: float):
    if x != x or x == _INFINITY:
        return x
    if x == -_INFINITY or (x <= 0.0 and x.is_integer()):
        raise ValueError("math domain error")
    if x.is_integer() and x <= 23.0:
        exact = 1.0
        for factor in range(2, int(x)):
            exact *= factor
        return exact
    size = abs(x)
    if size < _TINY:
        return _finite(1.0 / x)
    if size > 200.0:
        return -0.0 / _sin_pi(size) if x < 0.0 else _finite(_INFINITY)

    base = size + _SHIFT
    rounding = (base - size) - _SHIFT if size > _SHIFT else (base - _SHIFT) - size
    correction = rounding * _G / base
    # A large power is applied in two halves, since it overflows before the result does.
    powers = [base ** (size - 0.5)] if size < 140.0 else [base ** (size / 2.0 - 0.25)] * 2
    if x < 0.0:
        result = _PI / _sin_pi(size) / x * _ops.math.exp(base) / _series(size)
        result -= correction * result
    else:
        result = _series(size) / _ops.math.exp(base)
        result += correction * result
    for power in powers:
        result = result / power if x < 0.0 else result * power
    return _finite(result)


def _log_gamma(x: float):
    size = abs(x)
    if not size < _INFINITY:
        return size
    if x.is_integer() and x <= 2.0:
        if x <= 0.0:
            raise ValueError("math domain error")
        return 0.0
    if size < _TINY:
        return -_ops.math.log(size)
    result = _ops.math.log(_series(size)) - _G + (size - 0.5) * (_ops.math.log(size + _G - 0.5) - 1.0)
    if x < 0.0:
        result = _LOG_PI - _ops.math.log(abs(_sin_pi(size))) - _ops.math.log(size) - result
    return _finite(result)
