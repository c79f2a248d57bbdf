"""Arithmetic, element by element. Each function is also a method of Tensor."""
from ._dtypes import bool as _bool, finfo
from ._forms import _store as _finish_, _update as _update_
from ._support import (
    Number, _as, _check, _common_type, _element, _is_inexact, _narrowed, _operand, _wide, _widened, _with_rule,
)
from ._tensor import Tensor

_in_place_ = (
    "abs", "absolute", "add", "addcdiv", "addcmul", "ceil", "clamp", "clamp_max", "clamp_min", "clip", "copysign",
    "div", "divide", "fix", "floor", "floor_divide", "fmod", "frac", "lerp", "masked_fill", "mul", "multiply", "neg",
    "negative", "pow", "reciprocal", "relu", "remainder", "round", "sgn", "sign", "square", "sub", "subtract",
    "true_divide", "trunc",
)


def neg(input: Tensor): return _ops.tensor.neg(input)
def sign(input: Tensor): return _ops.tensor.sign(input)
def floor(input: Tensor): return _ops.tensor.floor(input)
def ceil(input: Tensor): return _ops.tensor.ceil(input)
def trunc(input: Tensor): return _ops.tensor.trunc(input)
def frac(input: Tensor): return input - input.trunc()
def reciprocal(input: Tensor): return _ops.tensor.div(1, input)
def square(input: Tensor): return pow(input, 2)
def relu(input: Tensor): return _with_rule("relu", _ops.tensor.maximum(input, 0), input)
def maximum(input: Tensor, other: Tensor): return _ops.tensor.maximum(input, other)
def minimum(input: Tensor, other: Tensor): return _ops.tensor.minimum(input, other)
def fmax(input: Tensor, other: Tensor): return other.where(input.isnan() | (other > input), input)
def fmin(input: Tensor, other: Tensor): return other.where(input.isnan() | (other < input), input)


def floor_divide(input: Tensor | int | float, other: Tensor | int | float):
    return _ops.tensor.floor_divide(input, other)


def remainder(input: Tensor | int | float, other: Tensor | int | float): return _ops.tensor.remainder(input, other)
def fmod(input: Tensor, other: Tensor | int | float): return _ops.tensor.fmod(input, other)
def copysign(input: Tensor, other: Tensor | int | float): return _ops.tensor.copysign(input, other)
def sgn(input: Tensor): return (input / input.abs()).masked_fill(input == 0, 0) if input.is_complex() else sign(input)
def rsub(input: Tensor, other: Tensor | Number, *, alpha: Number | None = None): return sub(other, input, alpha=alpha)


def abs(input: Tensor):
    if input.dtype.is_complex:
        return _with_rule("complex_abs", input.real.hypot(input.imag), input)
    return _ops.tensor.abs(input)


def mul(input: Tensor | Number, other: Tensor | Number):
    return _ops.tensor.mul(_operand(input, other), _operand(other, input))


def true_divide(input: Tensor | Number, other: Tensor | Number):
    return _ops.tensor.div(_operand(input, other), _operand(other, input))


def positive(input: Tensor):
    _check(input.dtype is not _bool, "The `+` operator, on a bool tensor is not supported.")
    return input


def _scaled(other, alpha, dtype):
    _check(dtype is _bool or not isinstance(alpha, bool), "Boolean alpha only supported for Boolean results.")
    _check(dtype.is_complex or not isinstance(alpha, complex), "alpha must not be complex for a real result")
    if isinstance(alpha, float):
        _check(dtype.is_floating_point or dtype.is_complex, "alpha must not be a float for an integral result")
    wide = _as(other, _wide(dtype)) if isinstance(other, Tensor) else other
    return mul(wide, alpha != 0) if dtype is _bool else wide * alpha


def add(input: Tensor | Number, other: Tensor | Number, *, alpha: Number | None = None):
    if alpha is None:
        return _ops.tensor.add(_operand(input, other), _operand(other, input))
    dtype = _common_type(input, other)
    return _as(add(input, _scaled(other, alpha, dtype)), dtype)


def _is_bool(value): return value.dtype is _bool if isinstance(value, Tensor) else isinstance(value, bool)


def sub(input: Tensor | Number, other: Tensor | Number, *, alpha: Number | None = None):
    if _is_bool(input) or _is_bool(other):
        raise RuntimeError("Subtraction with a bool is not supported. To invert a mask, use `~` or logical_not()")
    if alpha is None:
        return _ops.tensor.sub(_operand(input, other), _operand(other, input))
    dtype = _common_type(input, other)
    return _as(sub(input, _scaled(other, alpha, dtype)), dtype)


def div(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: str | None = None):
    if rounding_mode is None:
        return true_divide(input, other)
    if rounding_mode == "floor":
        return _ops.tensor.floor_divide(_operand(input, other), _operand(other, input))
    if rounding_mode == "trunc":
        return _ops.tensor.trunc_divide(_operand(input, other), _operand(other, input))
    raise RuntimeError(f"div expected rounding_mode to be one of None, 'trunc', or 'floor' but found '{rounding_mode}'")


def pow(input: Tensor | Number, exponent: Tensor | Number):
    if isinstance(input, Tensor) and not isinstance(exponent, Tensor) and _is_inexact(input):
        if isinstance(exponent, (int, float)):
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
    return _ops.tensor.pow(_operand(input, exponent), _operand(exponent, input))


def round(input: Tensor, *, decimals: int = 0):
    if decimals == 0:
        return _ops.tensor.round(input)
    x = _widened(input)
    unit = 10.0 ** (decimals if decimals > 0 else -decimals)
    return _narrowed((x * unit).round() / unit if decimals > 0 else (x / unit).round() * unit, input)


def _limit(input, value):
    """Converting an int checks that it fits the tensor's dtype, where promotion would wrap it."""
    if isinstance(value, int) and not _is_inexact(input) and input.dtype is not _bool:
        return _element(value, input.dtype)
    return value


def clamp_min(input: Tensor, min: Tensor | int | float):
    return _with_rule("clamp_min", _ops.tensor.maximum(input, _limit(input, min)), input, min)


def clamp_max(input: Tensor, max: Tensor | int | float):
    return _with_rule("clamp_max", _ops.tensor.minimum(input, _limit(input, max)), input, max)


def clamp(input: Tensor, min: Tensor | int | float | None = None, max: Tensor | int | float | None = None):
    if min is None and max is None:
        raise RuntimeError("torch.clamp: At least one of 'min' or 'max' must not be None")
    raised = input if min is None else clamp_min(input, min)
    return raised if max is None else clamp_max(raised, max)


def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number):
    if isinstance(value, Tensor) and value.dim() != 0:
        raise RuntimeError("masked_fill only supports a 0-dimensional value tensor")
    if isinstance(value, Tensor) and value.is_complex() and not input.is_complex():
        return masked_fill(input, mask, complex(value))
    return _ops.tensor.where(mask, _element(value, input.dtype), input)


def nan_to_num(input: Tensor, nan: float | None = None, posinf: float | None = None, neginf: float | None = None):
    if input.is_complex():
        return nan_to_num(input.view_as_real(), nan, posinf, neginf).view_as_complex()
    if not input.is_floating_point():
        return input.clone()
    largest = finfo(input.dtype).max
    result = input.where(input != 1e999, largest if posinf is None else posinf)
    result = result.where(input != -1e999, -largest if neginf is None else neginf)
    return result.where(input == input, 0.0 if nan is None else nan)


def nan_to_num_(input: Tensor, nan: float | None = None, posinf: float | None = None, neginf: float | None = None):
    return input.copy_(nan_to_num(input, nan, posinf, neginf)) if _is_inexact(input) else input


def lerp(input: Tensor, end: Tensor, weight: Tensor | Number):
    _check(_is_inexact(input) and end.dtype is input.dtype, "lerp needs ends of one floating point or complex dtype")
    start, stop = _widened(input), _widened(end)
    share = _widened(weight) if isinstance(weight, Tensor) else _element(weight, start.dtype)
    # Measuring from the nearer end makes both ends exact.
    gap = stop - start
    return _narrowed((start + share * gap).where(share.abs() < 0.5, stop - gap * (1 - share)), input)


def _result_of_three(input, tensor1, tensor2): return _ops.tensor.common_type(input, tensor1, tensor2)


def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1):
    dtype = _result_of_three(input, tensor1, tensor2)
    return _as(input + _element(value, _wide(dtype)) * _as(tensor1, _wide(dtype)) * tensor2, dtype)


def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1):
    _check(_is_inexact(tensor1) or _is_inexact(tensor2), "Integer division with addcdiv is no longer supported")
    dtype = _result_of_three(input, tensor1, tensor2)
    return _as(input + _element(value, _wide(dtype)) * _as(tensor1, _wide(dtype)) / tensor2, dtype)


absolute = abs
clip = clamp
divide = div
fix = trunc
multiply = mul
negative = neg
subtract = sub
