"""complex. A real operand first becomes a complex one, which decides the signs of zeros as in Python 3.12."""

_INFINITY = 1e999


def _number(value):
    if isinstance(value, (float, complex)):
        return value
    if hasattr(value, "__complex__"):
        return value.__complex__()
    if hasattr(value, "__float__") or hasattr(value, "__index__"):
        return float(value)
    return _ops.static.reject("complex() needs numbers, or one string, not {}", value)


def _parse(source: str):
    text = source.strip().lower()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1].strip()
    if len(text.split()) != 1:
        raise ValueError("complex() arg is a malformed string")
    if not text.endswith("j"):
        return float(text), 0.0
    cut = max([at for at in range(1, len(text)) if text[at] in "+-" and text[at - 1] != "e"], default=0)
    imag = text[cut:-1]
    return float(text[:cut]) if cut else 0.0, float(imag + "1" if imag in ("", "+", "-") else imag)


def _quotient(a, b):
    # Smith's method: scaling by the divisor's larger part avoids overflow.
    if abs(b.real) >= abs(b.imag):
        if b.real == 0.0:
            raise ZeroDivisionError("complex division by zero")
        ratio = b.imag / b.real
        scale = b.real + b.imag * ratio
        return complex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale)
    if abs(b.real) < abs(b.imag):
        ratio = b.real / b.imag
        scale = b.real * ratio + b.imag
        return complex((a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale)
    return complex(float("nan"), float("nan"))


def _whole_power(base, exponent: int):
    result = complex(1.0)
    remaining = abs(exponent)
    while remaining:
        if remaining & 1:
            result = result * base
        base = base * base
        remaining >>= 1
    return result if exponent >= 0 else _quotient(complex(1.0), result)


def _polar_power(base, exponent):
    if not base:
        if exponent.imag != 0.0 or exponent.real < 0.0:
            raise ZeroDivisionError("0.0 to a negative or complex power")
        return complex()
    radius, angle = abs(base), _ops.math.atan2(base.imag, base.real)
    length, phase = radius ** exponent.real, angle * exponent.real
    if exponent.imag != 0.0:
        length *= _ops.math.exp(-angle * exponent.imag)
        phase += exponent.imag * _ops.math.log(radius)
    return complex(length * _ops.math.cos(phase), length * _ops.math.sin(phase))


def _power(base, exponent):
    if exponent.imag == 0.0 and exponent.real.is_integer() and abs(exponent.real) <= 100.0:
        result = _whole_power(base, int(exponent.real))
    else:
        result = _polar_power(base, exponent)
    if abs(result.real) == _INFINITY or abs(result.imag) == _INFINITY:
        raise OverflowError("complex exponentiation")
    return result


def _take(text: str, allowed: str, most: int = 1):
    length = min(most, len(text) - len(text.lstrip(allowed)))
    return text[:length], text[length:]


def _format_part(part: float, flags: str, ending: str):
    text = format(part, flags + ending)
    if ending or not text.endswith(".0"):
        return text
    return text[:-1] if "#" in flags else text[:-2]


def _format(number, specification: str):
    aligned = 2 if len(specification) > 1 and specification[1] in "<>^=" else len(_take(specification, "<>^=")[0])
    alignment = specification[:aligned] or ">"
    sign, rest = _take(specification[aligned:], "+- ")
    flags, rest = _take(rest, "z#", 2)
    width, rest = _take(rest, "0123456789", len(rest))
    grouping, ending = _take(rest, ",_")
    if width.startswith("0") or alignment[:-1] == "0" or alignment.endswith("=") or ending.endswith("%"):
        raise ValueError(f"invalid format specifier {specification!r} for a complex number")
    has_type = ending[-1:].isalpha()
    if ending and not has_type:
        ending += "g"
    if not has_type and number.real == 0.0 and _ops.math.copysign(1.0, number.real) > 0.0:
        text = _format_part(number.imag, sign + flags + grouping, ending) + "j"
    else:
        text = _format_part(number.real, sign + flags + grouping, ending)
        text += _format_part(number.imag, "+" + flags + grouping, ending) + "j"
        text = text if has_type else f"({text})"
    return format(text, alignment + width)


class complex:
    real: float
    imag: float

    def __init__(self, real=0.0, imag=...):
        if isinstance(real, str) and imag is ...:
            self.real, self.imag = _parse(real)
        elif imag is ...:
            whole = _number(real)
            self.real, self.imag = whole.real, whole.imag
        else:
            first, second = _number(real), _number(imag)
            self.real = first.real - second.imag if isinstance(second, complex) else first.real
            self.imag = second.real + first.imag if isinstance(first, complex) else second.real

    def __add__(self, other: int | float | complex): return complex(self.real + other.real, self.imag + other.imag)
    def __sub__(self, other: int | float | complex): return complex(self.real - other.real, self.imag - other.imag)
    def __rsub__(self, other: int | float): return complex(other) - self
    def __truediv__(self, other: int | float | complex): return _quotient(self, complex(other))
    def __rtruediv__(self, other: int | float): return _quotient(complex(other), self)
    def __pow__(self, other: int | float | complex): return _power(self, complex(other))
    def __rpow__(self, other: int | float): return _power(complex(other), self)
    def __eq__(self, other: int | float | complex): return self.real == other.real and self.imag == other.imag
    def __neg__(self): return complex(-self.real, -self.imag)
    def __abs__(self): return _ops.math.hypot(self.real, self.imag)
    def __bool__(self): return self.real != 0.0 or self.imag != 0.0
    def __complex__(self): return self
    def __repr__(self): return _format(self, "")
    def __format__(self, specification: str): return _format(self, specification)
    def conjugate(self): return complex(self.real, -self.imag)

    def __mul__(self, other: int | float | complex):
        return complex(self.real * other.real - self.imag * other.imag, self.real * other.imag + self.imag * other.real)

    def __hash__(self):
        # real + 1000003 * imag modulo 2 ** 64, in halves because an int does not wrap.
        real, imag = hash(self.real), hash(self.imag)
        low = (real & 0xFFFFFFFF) + 1000003 * (imag & 0xFFFFFFFF)
        high = (real >> 32) + 1000003 * (imag >> 32) + (low >> 32)
        combined = ((high + 0x80000000 & 0xFFFFFFFF) - 0x80000000) * 0x100000000 + (low & 0xFFFFFFFF)
        return -2 if combined == -1 else combined

    __radd__ = __add__
    __rmul__ = __mul__
    __pos__ = __complex__
