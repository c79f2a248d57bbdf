"""The special functions that are also methods of Tensor. `torch.special` has more."""
from . import return_types
from ._dtypes import float64
from ._forms import _store as _finish_, _update as _update_
from ._support import _as, _check, _floated, _iota, _is_inexact, _narrowed, _with_rule
from ._tensor import Tensor

_in_place_ = ("digamma", "erfinv", "gcd", "heaviside", "i0", "igamma", "igammac", "lcm", "lgamma", "mvlgamma", "sinc")


def lgamma(input: Tensor): return _ops.tensor.lgamma(input)
def digamma(input: Tensor): return _ops.tensor.digamma(input)
def erfinv(input: Tensor): return _ops.tensor.erfinv(input)
def igamma(input: Tensor, other: Tensor): return _ops.tensor.igamma(input, other)
def igammac(input: Tensor, other: Tensor): return _ops.tensor.igammac(input, other)


def float_power(input: Tensor | int | float, exponent: Tensor | int | float):
    if not isinstance(input, Tensor):
        return input ** _as(exponent, _ops.dtype.promote(exponent.dtype, float64))
    return _as(input, _ops.dtype.promote(input.dtype, float64)) ** exponent


def i0(input: Tensor):
    x = _floated(input)
    return _narrowed(_ops.tensor.i0e(x) * x.abs().exp(), input)


def sinc(input: Tensor):
    x = _floated(input)
    angle = x * 3.141592653589793
    return _narrowed(_with_rule("sinc", (angle.sin() / angle).masked_fill(x == 0, 1), x), input)


def polygamma(first: int | Tensor, second: Tensor | int | None = None, /, *, n: int | None = None):
    if isinstance(first, Tensor):  # As a method.
        return _polygamma(second if n is None else n, first)
    return _polygamma(first, second)


def _polygamma(n: int, input: Tensor):
    _check(n >= 0, "polygamma(n, x) does not support negative n.")
    if n == 0:
        return digamma(input)
    x = _floated(input)
    factorial = x.new_full((), n + 1).lgamma().exp()
    return _narrowed(_ops.tensor.zeta(n + 1, x) * (factorial if n % 2 else -factorial), input)


def mvlgamma(input: Tensor, p: int):
    _check(p >= 1, "p has to be greater than or equal to 1")
    x = _floated(input)
    terms = (x.unsqueeze(-1) - _as(_iota(p, x), x.dtype) / 2).lgamma()
    return _narrowed(terms.sum(-1) + p * (p - 1) * 0.28618247146235004, input)


def heaviside(input: Tensor, values: Tensor):
    _check(input.dtype is values.dtype, "heaviside is not implemented for tensors with different dtypes.")
    return values.where(input == 0, _as(input > 0, input.dtype))


def gcd(input: Tensor, other: Tensor):
    _check(not _is_inexact(input) and not _is_inexact(other), "gcd is only implemented for integers")
    a, b = (input + other * 0).abs(), (other + input * 0).abs()
    while _ops.mode.has_elements() and b.any():
        a, b = b.where(b != 0, a), a.fmod(b.masked_fill(b == 0, 1))
    return a


def lcm(input: Tensor, other: Tensor): return (input // gcd(input, other).clamp_min(1) * other).abs()


def float_power_(input: Tensor, exponent: Tensor | int | float):
    result = float_power(input, exponent)
    _check(result.dtype is input.dtype, "float_power_ needs a base of the result's dtype")
    return _update_(input, result, exponent)


def polygamma_(input: Tensor, n: int): return _update_(input, polygamma(n, input))


def frexp(input: Tensor):
    _check(input.is_floating_point(), "torch.frexp() only supports floating-point dtypes")
    x = input.double()
    is_ordinary = x.isfinite() & (x != 0)
    guess = x.abs().log2().floor().where(is_ordinary, 0)
    # Two factors, because one may overflow. The logarithm may also have rounded up to a whole number.
    scaled = x * (-(guess // 2)).exp2() * (guess // 2 - guess).exp2()
    is_large = is_ordinary & (scaled.abs() >= 1)
    return return_types.frexp(_as((scaled / 2).where(is_large, scaled), input.dtype), (guess + is_large).int())
