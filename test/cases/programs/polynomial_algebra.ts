"""Exact rationals and polynomials with operator methods: division, gcd, interpolation and roots."""
import math
from functools import reduce, total_ordering
from itertools import product, zip_longest
from operator import mul


@total_ordering
class Q:
    __slots__ = ("n", "d")

    def __init__(self, n, d=1):
        if d == 0:
            raise ZeroDivisionError(f"Q({n}, 0)")
        g = math.gcd(n, d) * (-1 if d < 0 else 1)
        self.n, self.d = n // g, d // g

    @staticmethod
    def of(value):
        return value if isinstance(value, Q) else Q(value)

    def __add__(self, other):
        if not isinstance(other, (int, Q)):
            return NotImplemented
        other = Q.of(other)
        return Q(self.n * other.d + other.n * self.d, self.d * other.d)

    def __mul__(self, other):
        if not isinstance(other, (int, Q)):
            return NotImplemented
        other = Q.of(other)
        return Q(self.n * other.n, self.d * other.d)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self): return Q(-self.n, self.d)
    def __abs__(self): return Q(abs(self.n), self.d)
    def __sub__(self, other): return self + -other
    def __truediv__(self, other): return self * Q(Q.of(other).d, Q.of(other).n)
    def __eq__(self, other): return isinstance(other, (int, Q)) and (self - other).n == 0
    def __lt__(self, other): return (self - other).n < 0
    def __hash__(self): return hash(self.n) if self.d == 1 else hash((self.n, self.d))
    def __bool__(self): return self.n != 0
    def __float__(self): return self.n / self.d
    def __repr__(self): return str(self.n) if self.d == 1 else f"{self.n}/{self.d}"


class Poly:
    """Coefficients are stored lowest power first."""

    def __init__(self, *coeffs):
        self.coeffs = [Q.of(c) for c in coeffs]
        while self.coeffs and not self.coeffs[-1]:
            self.coeffs.pop()

    @property
    def degree(self):
        return len(self.coeffs) - 1

    def __bool__(self):
        return bool(self.coeffs)

    def __eq__(self, other):
        return self.coeffs == lift(other).coeffs

    def __add__(self, other):
        return Poly(*(a + b for a, b in zip_longest(self.coeffs, lift(other).coeffs, fillvalue=0)))

    def __mul__(self, other):
        other = lift(other)
        out = [0] * (len(self.coeffs) + len(other.coeffs))
        for (i, a), (j, b) in product(enumerate(self.coeffs), enumerate(other.coeffs)):
            out[i + j] += a * b
        return Poly(*out)

    def __radd__(self, other): return self + other
    def __rmul__(self, other): return self * other
    def __sub__(self, other): return self + -1 * other
    def __rsub__(self, other): return lift(other) - self
    def __pow__(self, k): return reduce(mul, [self] * k, Poly(1))
    def __mod__(self, other): return divmod(self, other)[1]
    def __floordiv__(self, other): return divmod(self, other)[0]

    def __divmod__(self, other):
        quotient, rest = Poly(), self
        while rest.degree >= other.degree:
            term = rest.coeffs[-1] / other.coeffs[-1] * X ** (rest.degree - other.degree)
            quotient += term
            rest -= term * other
        return quotient, rest

    def __call__(self, x):
        result = 0
        for c in reversed(self.coeffs):
            result = result * x + (float(c) if isinstance(x, (float, complex)) else c)
        return result

    def derivative(self):
        return Poly(*[i * c for i, c in enumerate(self.coeffs)][1:])

    def __str__(self):
        text = ""
        for power in range(self.degree, -1, -1):
            if c := self.coeffs[power]:
                size = "" if abs(c) == 1 and power else f"({abs(c)})" if c.d > 1 else str(abs(c))
                text += (" - " if c < 0 else " + ") + size + {0: "", 1: "x"}.get(power, f"x^{power}")
        return ("-" if text.startswith(" -") else "") + text[3:] or "0"


def lift(value):
    return value if isinstance(value, Poly) else Poly(value)


def gcd(a, b):
    while b:
        a, b = b, a % b
    return a * (Q(1) / a.coeffs[-1])


def interpolate(points):
    return sum(y * math.prod((X - other) * Q(1, x - other) for other in points if other != x)
               for x, y in points.items())


def rational_roots(p):
    scale = math.lcm(*(c.d for c in p.coeffs))
    low, high = (abs(c * scale).n for c in (p.coeffs[0], p.coeffs[-1]))
    candidates = {Q(sign * a, b) for a in range(1, low + 1) if low % a == 0
                  for b in range(1, high + 1) if high % b == 0 for sign in (1, -1)}
    return [r for r in sorted(candidates) if p(r) == 0]


def newton(p, z, steps=30):
    slope = p.derivative()
    for _ in range(steps):
        z -= p(z) / slope(z)
    return z


X = Poly(0, 1)

harmonic = sum(Q(1, k) for k in range(1, 16))
print(f"H(15) = {harmonic} ~ {float(harmonic):.6f}", Q(2, -4), max(Q(2, 3), Q(5, 8)), Q(7, 2) >= 3)
p = (2 * X - 1) * (X + 3) ** 2 * (X - Q(2, 3))
print("p       =", p)
print("p'      =", p.derivative())
print("gcd     =", gcd(p, p.derivative()))
print("roots   =", rational_roots(p))
q, r = divmod(p, X ** 2 + 1)
print(f"divmod  = {q} rest {r}; exact: {q * (X ** 2 + 1) + r == p}")
print("compose =", (X ** 2 - 1)(1 - X), "| zero =", p - p, "|", (X ** 4 - 1) // (1 - X))
squares = interpolate({n: sum(k * k for k in range(n + 1)) for n in range(4)})
print("sum k^2 =", squares, "->", squares(100))
previous, current = Poly(1), X
for n in range(2, 6):
    previous, current = current, Q(2 * n - 1, n) * X * current - Q(n - 1, n) * previous
    print(f"P{n} = {current}; largest root {newton(current, 1.0):.8f}")
print(f"cube root of one: {newton(X ** 3 - 1, -1 + 1j):.5f}")
try:
    Q(1, 2) / 0
except ArithmeticError as e:
    print("undefined:", e)
