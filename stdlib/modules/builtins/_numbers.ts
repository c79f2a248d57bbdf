"""int, bool and float. An int passed for a float becomes one, so `1 + 2.0` is `float.__radd__` on two floats."""
from ._bytes import _int_from_bytes, _int_to_bytes


class int:
    @staticmethod
    def _create_(value=0, /, base: int | None = None):
        if isinstance(value, str):
            return _ops.int.parse(value, 10 if base is None else base)
        if isinstance(value, (bytes, bytearray)):
            return int(value.decode("latin-1"), base)
        if base is not None:
            return _ops.static.reject("int() can't convert {} with an explicit base", value)
        if hasattr(value, "__int__"):
            return value.__int__()
        if hasattr(value, "__index__"):
            return value.__index__()
        return _ops.static.reject("int() needs a string or a number, not {}", value)

    def __add__(self, other: int): return _ops.int.add(self, other)
    def __sub__(self, other: int): return _ops.int.subtract(self, other)
    def __mul__(self, other: int): return _ops.int.multiply(self, other)
    def __truediv__(self, other: int): return _ops.int.divide(self, other)
    def __floordiv__(self, other: int): return _ops.int.floordiv(self, other)
    def __mod__(self, other: int): return _ops.int.modulo(self, other)
    def __pow__(self, other: int): return _ops.int.power(self, other)
    def __lshift__(self, other: int): return _ops.int.shift_left(self, other)
    def __rshift__(self, other: int): return _ops.int.shift_right(self, other)
    def __and__(self, other: int): return _ops.int.bit_and(self, other)
    def __or__(self, other: int): return _ops.int.bit_or(self, other)
    def __xor__(self, other: int): return _ops.int.bit_xor(self, other)
    def __eq__(self, other: int): return _ops.int.equal(self, other)
    def __ne__(self, other: int): return _ops.int.not_equal(self, other)
    def __lt__(self, other: int): return _ops.int.less(self, other)
    def __le__(self, other: int): return _ops.int.less_equal(self, other)
    def __gt__(self, other: int): return _ops.int.less(other, self)
    def __ge__(self, other: int): return _ops.int.less_equal(other, self)
    def __neg__(self): return _ops.int.subtract(0, self)
    def __invert__(self): return _ops.int.bit_xor(self, -1)
    def __abs__(self): return -self if self < 0 else +self
    def __bool__(self): return _ops.int.not_equal(self, 0)
    def __float__(self): return _ops.int.to_float(self)
    def __round__(self, digits: int | None = None): return +self if digits is None else _ops.int.round(self, digits)
    def __int__(self): return self

    __index__ = __pos__ = __floor__ = __ceil__ = __trunc__ = __int__

    @property
    def real(self): return +self

    @property
    def imag(self): return 0

    @property
    def numerator(self): return +self

    @property
    def denominator(self): return 1

    def conjugate(self): return +self
    def as_integer_ratio(self): return +self, 1
    def is_integer(self): return True

    def bit_length(self):
        return len(format(self, "b").lstrip("-0"))

    def bit_count(self):
        return format(self, "b").count("1")

    to_bytes = _int_to_bytes

    @staticmethod
    def from_bytes(bytes, byteorder: str = "big", *, signed: int = False):
        return _int_from_bytes(bytes, byteorder, signed)


class bool(int):
    @staticmethod
    def _create_(value=False, /):
        return True if value else False

    def __and__(self, other: int): return (self and other) if isinstance(other, bool) else +self & other
    def __or__(self, other: int): return (self or other) if isinstance(other, bool) else +self | other
    def __xor__(self, other: int): return self != other if isinstance(other, bool) else +self ^ other
    def __int__(self): return _ops.int.bit_or(self, 0)

    __index__ = __pos__ = __floor__ = __ceil__ = __trunc__ = __int__


def _less(a, b):
    if isinstance(a, float) and isinstance(b, float):
        return _ops.float.less(a, b)
    return _ops.float.less(_ops.number.compare(a, b), 0.0)


def _less_equal(a, b):
    if isinstance(a, float) and isinstance(b, float):
        return _ops.float.less_equal(a, b)
    return _ops.float.less_equal(_ops.number.compare(a, b), 0.0)


class float:
    @staticmethod
    def _create_(value=0.0, /):
        if isinstance(value, str):
            return _ops.float.parse(value)
        if isinstance(value, (bytes, bytearray)):
            return float(value.decode("latin-1"))
        if hasattr(value, "__float__"):
            return value.__float__()
        if hasattr(value, "__index__"):
            return value.__index__().__float__()
        return _ops.static.reject("float() needs a string or a number, not {}", value)

    def __add__(self, other: float): return _ops.float.add(self, other)
    def __radd__(self, other: float): return _ops.float.add(other, self)
    def __sub__(self, other: float): return _ops.float.subtract(self, other)
    def __rsub__(self, other: float): return _ops.float.subtract(other, self)
    def __mul__(self, other: float): return _ops.float.multiply(self, other)
    def __rmul__(self, other: float): return _ops.float.multiply(other, self)
    def __truediv__(self, other: float): return _ops.float.divide(self, other)
    def __rtruediv__(self, other: float): return _ops.float.divide(other, self)
    def __floordiv__(self, other: float): return _ops.float.floordiv(self, other)
    def __rfloordiv__(self, other: float): return _ops.float.floordiv(other, self)
    def __mod__(self, other: float): return _ops.float.modulo(self, other)
    def __rmod__(self, other: float): return _ops.float.modulo(other, self)
    def __pow__(self, other: float): return _ops.float.power(self, other)
    def __rpow__(self, other: float): return _ops.float.power(other, self)
    def __lt__(self, other: int | float): return _less(self, other)
    def __le__(self, other: int | float): return _less_equal(self, other)
    def __gt__(self, other: int | float): return _less(other, self)
    def __ge__(self, other: int | float): return _less_equal(other, self)
    def __neg__(self): return _ops.float.negate(self)
    def __abs__(self): return _ops.float.abs(self)
    def __bool__(self): return self != 0.0
    def __int__(self): return _ops.float.to_int(self)
    def __floor__(self): return int(_ops.float.floor(self))
    def __ceil__(self): return int(-_ops.float.floor(-self))
    def __float__(self): return self

    __pos__ = __float__
    __trunc__ = __int__

    def __eq__(self, other: int | float):
        if isinstance(other, float):
            return _ops.float.equal(self, other)
        return _ops.float.equal(_ops.number.compare(self, other), 0.0)

    def __round__(self, digits: int | None = None):
        return int(_ops.float.round_even(self)) if digits is None else _ops.float.round(self, digits)

    @property
    def real(self): return self

    @property
    def imag(self): return 0.0

    def conjugate(self): return self
    def is_integer(self): return self - _ops.float.floor(self) == 0.0

    def as_integer_ratio(self):
        numerator, denominator = self, 1
        while abs(numerator) < 1e999 and not numerator.is_integer():
            numerator, denominator = numerator * 2.0, denominator * 2
        return int(numerator), denominator

    def hex(self):
        if not abs(self) < 1e999:
            return repr(self)
        sign = "-" if _ops.math.copysign(1.0, self) < 0.0 else ""
        if self == 0.0:
            return sign + "0x0.0p+0"
        exponent = max(_ops.math.exponent(self) - 1, -1022)
        digits = format(int(_ops.math.ldexp(abs(self), 52 - exponent)), "014x")
        return f"{sign}0x{digits[0]}.{digits[1:]}p{exponent:+}"

    @staticmethod
    def fromhex(text: str, /):
        signed = text.strip().lower()
        digits = signed[1:] if signed.startswith(("+", "-")) else signed
        if digits in ("inf", "infinity", "nan"):
            return float(signed)
        size = _ops.math.parse_hexadecimal(digits.removeprefix("0x"))
        return -size if signed.startswith("-") else size
