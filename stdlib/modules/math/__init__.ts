"""Functions of real numbers. Each takes whatever has `__float__`, as a one-element tensor does."""
from ._gamma import _gamma, _log_gamma
from ._sums import _dot, _exact_sum

pi = 3.141592653589793
tau = 6.283185307179586
e = 2.718281828459045
inf = 1e999
nan = _ops.float.parse("nan")


def _real(x):
    if not hasattr(x, "__float__") and hasattr(x, "__index__"):
        return float(x.__index__())
    if isinstance(x, str) or not hasattr(x, "__float__"):
        return _ops.static.reject("must be a real number, not {}", x)
    return x.__float__()


def sqrt(x, /): return _ops.math.sqrt(_real(x))
def cbrt(x, /): return _ops.math.cbrt(_real(x))
def exp(x, /): return _ops.math.exp(_real(x))
def exp2(x, /): return _ops.math.exp2(_real(x))
def expm1(x, /): return _ops.math.expm1(_real(x))
def log2(x, /): return _ops.math.log2(_real(x))
def log10(x, /): return _ops.math.log10(_real(x))
def log1p(x, /): return _ops.math.log1p(_real(x))
def sin(x, /): return _ops.math.sin(_real(x))
def cos(x, /): return _ops.math.cos(_real(x))
def tan(x, /): return _ops.math.tan(_real(x))
def asin(x, /): return _ops.math.asin(_real(x))
def acos(x, /): return _ops.math.acos(_real(x))
def atan(x, /): return _ops.math.atan(_real(x))
def sinh(x, /): return _ops.math.sinh(_real(x))
def cosh(x, /): return _ops.math.cosh(_real(x))
def tanh(x, /): return _ops.math.tanh(_real(x))
def asinh(x, /): return _ops.math.asinh(_real(x))
def acosh(x, /): return _ops.math.acosh(_real(x))
def atanh(x, /): return _ops.math.atanh(_real(x))
def erf(x, /): return _ops.math.erf(_real(x))
def erfc(x, /): return _ops.math.erfc(_real(x))
def gamma(x, /): return _gamma(_real(x))
def lgamma(x, /): return _log_gamma(_real(x))
def atan2(y, x, /): return _ops.math.atan2(_real(y), _real(x))
def pow(x, y, /): return _ops.math.pow(_real(x), _real(y))
def fmod(x, y, /): return _ops.math.fmod(_real(x), _real(y))
def remainder(x, y, /): return _ops.math.remainder(_real(x), _real(y))
def copysign(x, y, /): return _ops.math.copysign(_real(x), _real(y))
def nextafter(x, y, /): return _ops.math.nextafter(_real(x), _real(y))
def ldexp(x, i: int, /): return _ops.math.ldexp(_real(x), i)
def fabs(x, /): return abs(_real(x))
def degrees(x, /): return _real(x) * (180.0 / pi)
def radians(x, /): return _real(x) * (pi / 180.0)
def isnan(x, /): return _real(x) != _real(x)
def isinf(x, /): return fabs(x) == inf
def isfinite(x, /): return fabs(x) < inf
def floor(x, /): return x.__floor__() if hasattr(x, "__floor__") else _real(x).__floor__()
def ceil(x, /): return x.__ceil__() if hasattr(x, "__ceil__") else _real(x).__ceil__()
def trunc(x, /): return x.__trunc__()
def hypot(*coordinates): return _ops.math.norm([_real(each) for each in coordinates])
def dist(p, q, /): return _ops.math.norm([_real(a) - _real(b) for a, b in zip(p, q, strict=True)])
def fsum(values, /): return _exact_sum(map(_real, values))
def factorial(n: int, /): return perm(n, n)


def log(x, base=None, /):
    natural = _ops.math.log(_real(x))
    return natural if base is None else natural / _ops.math.log(_real(base))


def frexp(x, /):
    exponent = _ops.math.exponent(_real(x))
    return ldexp(x, -exponent), exponent


def modf(x, /):
    value = _real(x)
    fraction = copysign(0.0, value) if isinf(value) else fmod(value, 1.0)
    return fraction, copysign(value - fraction, value)


def isclose(a, b, *, rel_tol: float = 1e-09, abs_tol: float = 0.0):
    if rel_tol < 0.0 or abs_tol < 0.0:
        raise ValueError("tolerances must be non-negative")
    if _real(a) == _real(b):
        return True
    return isfinite(a) and isfinite(b) and fabs(_real(a) - _real(b)) <= max(rel_tol * max(fabs(a), fabs(b)), abs_tol)


def ulp(x, /):
    size = fabs(x)
    if not isfinite(size):
        return size
    return ldexp(1.0, max(_ops.math.exponent(size) - 53, -1074) if size else -1074)


def sumprod(p, q, /):
    left, right = list(p), list(q)
    pairs = zip(left, right, strict=True)
    if _ops.static.holds_floats(left) or _ops.static.holds_floats(right):
        return _dot((_real(a), _real(b)) for a, b in pairs)
    return sum([a * b for a, b in pairs])


def prod(values, /, *, start=1):
    for value in values:
        start = start * value
    return start


def gcd(*numbers):
    result = 0
    for number in numbers:
        other = _as_index(number)
        while other:
            result, other = other, result % other
    return abs(result)


def lcm(*numbers):
    result = 1
    for number in numbers:
        result = abs(result // gcd(result, number) * number) if result and number else 0
    return result


def isqrt(n: int, /):
    if n < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    root = int(sqrt(n))
    return root - 1 if root and root > n // root else root


def perm(n: int, k: int | None = None, /):
    count = n if k is None else k
    if n < 0 or count < 0:
        raise ValueError("the arguments must not be negative")
    return prod(range(n, n - count, -1)) if count <= n else 0


def comb(n: int, k: int, /):
    if n < 0 or k < 0:
        raise ValueError("the arguments must not be negative")
    result = 1 if k <= n else 0
    for step in range(1, min(k, n - k) + 1):
        common = gcd(result, step)
        result = result // common * ((n - step + 1) // (step // common))
    return result
