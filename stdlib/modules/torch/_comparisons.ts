"""Comparisons, and logical and bitwise operators. Each function is also a method of Tensor."""
from ._dtypes import bool as _bool
from ._forms import _store as _finish_, _update as _update_
from ._support import Number, _as, _check, _is_inexact, _operand
from ._tensor import Tensor

_in_place_ = (
    "bitwise_and", "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "eq", "ge",
    "greater", "greater_equal", "gt", "le", "less", "less_equal", "logical_and", "logical_not", "logical_or",
    "logical_xor", "lt", "ne", "not_equal",
)


def eq(input: Tensor, other: Tensor | Number): return _ops.tensor.eq(input, _operand(other, input))
def ne(input: Tensor, other: Tensor | Number): return _ops.tensor.ne(input, _operand(other, input))
def lt(input: Tensor, other: Tensor | int | float): return _ops.tensor.lt(input, other)
def le(input: Tensor, other: Tensor | int | float): return _ops.tensor.le(input, other)
def gt(input: Tensor, other: Tensor | int | float): return _ops.tensor.lt(other, input)
def ge(input: Tensor, other: Tensor | int | float): return _ops.tensor.le(other, input)
def bitwise_and(input: Tensor | int, other: Tensor | int): return _ops.tensor.bitwise_and(input, other)
def bitwise_or(input: Tensor | int, other: Tensor | int): return _ops.tensor.bitwise_or(input, other)
def bitwise_xor(input: Tensor | int, other: Tensor | int): return _ops.tensor.bitwise_xor(input, other)
def bitwise_left_shift(input: Tensor | int, other: Tensor | int): return _ops.tensor.shift_left(input, other)
def bitwise_right_shift(input: Tensor | int, other: Tensor | int): return _ops.tensor.shift_right(input, other)
def bitwise_not(input: Tensor): return input ^ True if input.dtype is _bool else input ^ -1
def logical_not(input: Tensor): return input == 0
def logical_and(input: Tensor, other: Tensor): return _as(input, _bool) & _as(other, _bool)
def logical_or(input: Tensor, other: Tensor): return _as(input, _bool) | _as(other, _bool)
def logical_xor(input: Tensor, other: Tensor): return _as(input, _bool) ^ _as(other, _bool)
def isnan(input: Tensor): return input != input
def isposinf(input: Tensor): return input == 1e999
def isneginf(input: Tensor): return input == -1e999
def isreal(input: Tensor): return input.imag == 0 if input.is_complex() else input.new_ones(input.shape, dtype=_bool)
def signbit(input: Tensor): return _ops.tensor.copysign(1, input) < 0


def isinf(input: Tensor):
    return isinf(input.real) | isinf(input.imag) if input.is_complex() else isposinf(input) | isneginf(input)


def isfinite(input: Tensor):
    return isfinite(input.real) & isfinite(input.imag) if input.is_complex() else (input < 1e999) & (input > -1e999)


def isclose(input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False):
    if input.dtype is not other.dtype:
        raise RuntimeError(f"{input.dtype} did not match {other.dtype}")
    _check(rtol >= 0 and atol >= 0, "rtol and atol must be greater than or equal to zero")
    a, b = (input, other) if _is_inexact(input) else (input * 1.0, other * 1.0)
    distance = (a - b).abs()
    close = (input == other) | (distance.isfinite() & (distance <= atol + (rtol * b).abs()))
    return close | (input.isnan() & other.isnan()) if equal_nan else close


def allclose(input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False):
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


def equal(input: Tensor, other: Tensor):
    return input.shape == other.shape and bool((input == other).all())


greater = gt
greater_equal = ge
less = lt
less_equal = le
not_equal = ne
