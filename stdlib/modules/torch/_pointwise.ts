"""Operators that work element by element. Each is also a method of Tensor."""
from ._dtypes import bool as _bool
from ._support import _floating, _largest, _narrowed, _widened
from ._tensor import Tensor


def neg(input: Tensor): return _ops.tensor.neg(input)
def abs(input: Tensor): return _ops.tensor.abs(input)
def sign(input: Tensor): return _ops.tensor.sign(input)
def floor(input: Tensor): return _ops.tensor.floor(input)
def ceil(input: Tensor): return _ops.tensor.ceil(input)
def trunc(input: Tensor): return _ops.tensor.trunc(input)
def sqrt(input: Tensor): return _ops.tensor.sqrt(input)
def rsqrt(input: Tensor): return _ops.tensor.rsqrt(input)
def exp(input: Tensor): return _ops.tensor.exp(input)
def exp2(input: Tensor): return _ops.tensor.exp2(input)
def expm1(input: Tensor): return _ops.tensor.expm1(input)
def log(input: Tensor): return _ops.tensor.log(input)
def log2(input: Tensor): return _ops.tensor.log2(input)
def log10(input: Tensor): return _ops.tensor.log10(input)
def log1p(input: Tensor): return _ops.tensor.log1p(input)
def sigmoid(input: Tensor): return _ops.tensor.sigmoid(input)
def tanh(input: Tensor): return _ops.tensor.tanh(input)
def erf(input: Tensor): return _ops.tensor.erf(input)
def erfc(input: Tensor): return _ops.tensor.erfc(input)
def sin(input: Tensor): return _ops.tensor.sin(input)
def cos(input: Tensor): return _ops.tensor.cos(input)
def tan(input: Tensor): return _ops.tensor.tan(input)
def asin(input: Tensor): return _ops.tensor.asin(input)
def acos(input: Tensor): return _ops.tensor.acos(input)
def atan(input: Tensor): return _ops.tensor.atan(input)
def sinh(input: Tensor): return _ops.tensor.sinh(input)
def cosh(input: Tensor): return _ops.tensor.cosh(input)
def mul(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.mul(input, other)
def floor_divide(input: Tensor, other: Tensor | int | float): return _ops.tensor.floor_divide(input, other)
def remainder(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.remainder(input, other)
def fmod(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.fmod(input, other)
def copysign(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.copysign(input, other)
def eq(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.eq(input, other)
def ne(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.ne(input, other)
def lt(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.lt(input, other)
def le(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.le(input, other)
def bitwise_and(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.bitwise_and(input, other)
def bitwise_or(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.bitwise_or(input, other)
def bitwise_xor(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.bitwise_xor(input, other)
def maximum(input: Tensor, other: Tensor): return _ops.tensor.maximum(input, other)
def minimum(input: Tensor, other: Tensor): return _ops.tensor.minimum(input, other)
def atan2(input: Tensor, other: Tensor): return _ops.tensor.atan2(input, other)
def gt(input: Tensor, other: Tensor | int | float): return _ops.tensor.lt(other, input)
def ge(input: Tensor, other: Tensor | int | float): return _ops.tensor.le(other, input)
def bitwise_not(input: Tensor): return input ^ True if input.dtype is _bool else input ^ -1
def logical_not(input: Tensor): return input == 0
def logical_and(input: Tensor, other: Tensor): return input.bool() & other.bool()
def logical_or(input: Tensor, other: Tensor): return input.bool() | other.bool()
def logical_xor(input: Tensor, other: Tensor): return input.bool() ^ other.bool()
def isnan(input: Tensor): return input != input
def isinf(input: Tensor): return (input == 1e999) | (input == -1e999)
def isfinite(input: Tensor): return (input < 1e999) & (input > -1e999)
def reciprocal(input: Tensor): return _ops.tensor.div(1, input)
def square(input: Tensor): return pow(input, 2)
def frac(input: Tensor): return input - input.trunc()
def relu(input: Tensor): return _ops.tensor.maximum(input, 0)
def clamp_min(input: Tensor, min: Tensor | int | float): return _ops.tensor.maximum(input, _limit(input, min))
def clamp_max(input: Tensor, max: Tensor | int | float): return _ops.tensor.minimum(input, _limit(input, max))


def add(input: Tensor | int | float, other: Tensor | int | float, *, alpha: int | float | None = None):
    return _ops.tensor.add(input, other if alpha is None else other * alpha)


def sub(input: Tensor | int | float, other: Tensor | int | float, *, alpha: int | float | None = None):
    return _ops.tensor.sub(input, other if alpha is None else other * alpha)


def div(input: Tensor | int | float, other: Tensor | int | float, *, rounding_mode: str | None = None):
    if rounding_mode is None:
        return _ops.tensor.div(input, other)
    if rounding_mode == "floor":
        return _ops.tensor.floor_divide(input, other)
    if rounding_mode == "trunc":
        return _ops.tensor.trunc_divide(input, other)
    raise RuntimeError(f"div expected rounding_mode to be one of None, 'trunc', or 'floor' but found '{rounding_mode}'")


def pow(input: Tensor | int | float, exponent: Tensor | int | float):
    if isinstance(input, Tensor) and not isinstance(exponent, Tensor) and input.is_floating_point():
        x = _widened(input)
        if exponent == 2:
            return _narrowed(x * x, input)
        if exponent == 3:
            return _narrowed(x * x * x, input)
        if exponent == 4:
            return _narrowed((x * x) * (x * x), input)
        if exponent == 0.5:
            return input.sqrt()
        if exponent == -0.5:
            return input.rsqrt()
        if exponent == -1:
            return input.reciprocal()
        if exponent == -2:
            return _narrowed((x * x).reciprocal(), input)
    if isinstance(input, Tensor) and isinstance(exponent, int) and exponent == 2 and input.dtype is not _bool:
        return input * input
    return _ops.tensor.pow(input, exponent)


def round(input: Tensor, *, decimals: int = 0):
    if decimals == 0:
        return _ops.tensor.round(input)
    x = _widened(input)
    unit = 10.0 ** (decimals if decimals > 0 else -decimals)
    return _narrowed((x * unit).round() / unit if decimals > 0 else (x / unit).round() * unit, input)


def _limit(input, value):
    """Converting an int checks that it fits the tensor's dtype, where promotion would wrap it."""
    if isinstance(value, int) and not input.is_floating_point() and input.dtype is not _bool:
        return _ops.tensor.convert(value, input.dtype, (), None)
    return value


def clamp(input: Tensor, min: Tensor | int | float | None = None, max: Tensor | int | float | None = None):
    if min is None and max is None:
        raise RuntimeError("torch.clamp: At least one of 'min' or 'max' must not be None")
    raised = input if min is None else clamp_min(input, min)
    return raised if max is None else clamp_max(raised, max)


def masked_fill(input: Tensor, mask: Tensor, value: Tensor | int | float):
    if isinstance(value, Tensor) and value.dim() != 0:
        raise RuntimeError("masked_fill only supports a 0-dimensional value tensor")
    return _ops.tensor.where(mask, _ops.tensor.convert(value, input.dtype, (), None), input)


def nan_to_num(input: Tensor, nan: float | None = None, posinf: float | None = None, neginf: float | None = None):
    if not input.is_floating_point():
        return input.clone()
    largest = _largest(input.dtype)
    result = input.masked_fill(input == 1e999, largest if posinf is None else posinf)
    result = result.masked_fill(input == -1e999, -largest if neginf is None else neginf)
    return result.masked_fill(input.isnan(), 0.0 if nan is None else nan)


def logaddexp(input: Tensor, other: Tensor):
    a, b = _floating(input, "logaddexp"), _floating(other, "logaddexp")
    gap = (a - b).abs().masked_fill(a == b, 0)
    return (a.maximum(b) + (-gap).exp().log1p()).to(_ops.dtype.promote(input.dtype, other.dtype))


def lerp(input: Tensor, end: Tensor, weight: Tensor | float):
    return _narrowed(_widened(input) + weight * (_widened(end) - input), input)


def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: int | float = 1):
    return input + value * tensor1 * tensor2


def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: int | float = 1):
    return input + value * tensor1 / tensor2


def isclose(input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False):
    distance = (input - other).abs()
    close = (input == other) | (distance.isfinite() & (distance <= atol + rtol * other.abs()))
    return close | (input.isnan() & other.isnan()) if equal_nan else close


def allclose(input: Tensor, other: Tensor, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False):
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


def equal(input: Tensor, other: Tensor):
    return input.shape == other.shape and bool((input == other).all())


clip = clamp
negative = neg
absolute = abs
multiply = mul
subtract = sub
divide = div
