"""Elementary functions, element by element. Each is also a method of Tensor."""
from ._dtypes import float64
from ._forms import _store as _finish_, _update as _update_
from ._support import _as, _check, _common_type, _floated, _is_inexact, _narrowed, _wide, _with_rule
from ._tensor import Tensor

_in_place_ = (
    "acos", "acosh", "arccos", "arccosh", "arcsin", "arcsinh", "arctan", "arctan2", "arctanh", "asin", "asinh", "atan",
    "atan2", "atanh", "cos", "cosh", "deg2rad", "erf", "erfc", "exp", "exp2", "expm1", "hypot", "ldexp", "log", "log10",
    "log1p", "log2", "logit", "rad2deg", "rsqrt", "sigmoid", "sin", "sinh", "sqrt", "tan", "tanh", "xlogy",
)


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
def asinh(input: Tensor): return _ops.tensor.asinh(input)
def acosh(input: Tensor): return _ops.tensor.acosh(input)
def atanh(input: Tensor): return _ops.tensor.atanh(input)
def atan2(input: Tensor, other: Tensor): return _ops.tensor.atan2(input, other)
def hypot(input: Tensor, other: Tensor): return _ops.tensor.hypot(input, other)
def deg2rad(input: Tensor): return _narrowed(_floated(input) * 0.017453292519943295, input)
def rad2deg(input: Tensor): return _narrowed(_floated(input) * 57.29577951308232, input)
def ldexp(input: Tensor, other: Tensor): return input * 2.0 ** other


def logit(input: Tensor, eps: float | None = None):
    x = _floated(input)
    if eps is not None and eps >= 0:
        x = x.where(~(x > 1 - eps), 1 - eps).where(~(x < eps), eps)
    return _narrowed((x / (1 - x)).log(), input)


def _in_common(input, other):
    """Both as tensors of the dtype to compute in, and the dtype of the result."""
    common = _common_type(input, other)
    dtype = common if common.is_floating_point or common.is_complex else _ops.mode.default_float()
    return _widened_to(input, dtype), _widened_to(other, dtype), dtype


def _widened_to(value, dtype):
    return _as(
        _as(value if isinstance(value, Tensor) else _ops.tensor.convert(value, float64, (), None), dtype), _wide(dtype)
    )


def xlogy(input: Tensor | int | float, other: Tensor | int | float):
    x, y, dtype = _in_common(input, other)
    return _as(_with_rule("xlogy", (x * y.log()).masked_fill((x == 0) & (y == y), 0), x, y), dtype)


def logaddexp(input: Tensor, other: Tensor):
    _check(_is_inexact(input) or _is_inexact(other), "logaddexp is not implemented for integers")
    a, b, dtype = _in_common(input, other)
    first_is_less = a.real < b.real
    high, low = b.where(first_is_less, a), a.where(first_is_less, b)
    return _as(_with_rule("logaddexp", high + (low - high).masked_fill(a == b, 0).exp().log1p(), a, b, 1.0), dtype)


def logaddexp2(input: Tensor, other: Tensor):
    a, b, dtype = _in_common(input, other)
    result = a.maximum(b) + (-(a - b).abs().masked_fill(a == b, 0)).exp2().log1p() * 1.4426950408889634
    return _as(_with_rule("logaddexp", result, a, b, 0.6931471805599453), dtype)


arccos = acos
arccosh = acosh
arcsin = asin
arcsinh = asinh
arctan = atan
arctan2 = atan2
arctanh = atanh
