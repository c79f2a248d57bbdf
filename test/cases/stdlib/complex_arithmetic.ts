import math


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__)


a, b = complex(3, -4), complex(0.5, 2)
print(a + b, a - b, a * b, a / b, a**b, -a, +a, abs(b), a.conjugate(), a.real, a.imag)
print(a + 1, 1 + a, a - 0.5, 2 - a, a * True, 2.5 * a, a / 2, 1 / a, a**2, a**-3, a**0, a**0.5, 2**b, a**101)
print(complex(), complex(-0.0, 0.0), complex(0, -0.0), complex(a), complex(a, b), complex(imag=2), complex(1e16, 1e-7))
print(complex(math.inf, math.nan), a / complex(math.nan, 0), bool(complex()), bool(b), sum([a, b]))
print(a == b, a != b, complex(2) == 2, 2.0 == complex(2), a == "a", {complex(2): "two"}[2], a in [b, complex(3, -4)])
print(hash(a), hash(b), hash(complex(0.1, -0.7)), hash(complex(-1)), hash(complex(-1000004, 1)))
attempt(lambda: a / 0)
attempt(lambda: complex() ** -1)
attempt(lambda: complex() ** b)
attempt(lambda: complex(1e200, 1) ** 2)
attempt(lambda: abs(complex(1.7e308, 1.7e308)))
for text in ("1", "j", "-J", " ( 1e-3+2.5e+2j ) ", "1-j", "1_0j", "inf-nanj", "", "1 + 2j", "1+2", "j1", "1++2j", "(1"):
    attempt(lambda: complex(text))
for spec in ("", ".2f", "+.1e", "20", "*<20.3", "^22,.1f", " g", "#", "z.0f", "010", "=9", "%", "d"):
    attempt(lambda: format(complex(1234.0, -0.25), spec) + "|" + format(complex(0, 2), spec))
