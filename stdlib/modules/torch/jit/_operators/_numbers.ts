"""Functions of a tensor or a number. A number outside a function's domain gives NaN or an infinity, as in C."""
import math

import torch
from torch import Tensor

from ..._forms import _store as _finish_


def _of_either(x, of_tensor, of_number):
    if isinstance(x, Tensor):
        return of_tensor(x)
    if isinstance(x, complex):
        return complex(of_tensor(torch.tensor(x, dtype=torch.complex128)))
    try:
        return of_number(x)
    except (ValueError, OverflowError):
        return float(of_tensor(torch.tensor(x, dtype=torch.float64)))


def aten_acos(x): return _of_either(x, torch.acos, math.acos)
def aten_acosh(x): return _of_either(x, torch.acosh, math.acosh)
def aten_asin(x): return _of_either(x, torch.asin, math.asin)
def aten_asinh(x): return _of_either(x, torch.asinh, math.asinh)
def aten_atan(x): return _of_either(x, torch.atan, math.atan)
def aten_atanh(x): return _of_either(x, torch.atanh, math.atanh)
def aten_cos(x): return _of_either(x, torch.cos, math.cos)
def aten_cosh(x): return _of_either(x, torch.cosh, math.cosh)
def aten_erf(x): return _of_either(x, torch.erf, math.erf)
def aten_erfc(x): return _of_either(x, torch.erfc, math.erfc)
def aten_exp(x): return _of_either(x, torch.exp, math.exp)
def aten_expm1(x): return _of_either(x, torch.expm1, math.expm1)
def aten_lgamma(x): return _of_either(x, torch.lgamma, math.lgamma)
def aten_log10(x): return _of_either(x, torch.log10, math.log10)
def aten_log1p(x): return _of_either(x, torch.log1p, math.log1p)
def aten_sin(x): return _of_either(x, torch.sin, math.sin)
def aten_sinh(x): return _of_either(x, torch.sinh, math.sinh)
def aten_sqrt(x): return _of_either(x, torch.sqrt, math.sqrt)
def aten_tan(x): return _of_either(x, torch.tan, math.tan)
def aten_tanh(x): return _of_either(x, torch.tanh, math.tanh)
def aten_floor(x): return x.floor() if isinstance(x, Tensor) else math.floor(x)
def aten_ceil(x): return x.ceil() if isinstance(x, Tensor) else math.ceil(x)
def aten_isnan(x): return x.isnan() if isinstance(x, Tensor) else math.isnan(x)
def aten_isinf(x): return x.isinf() if isinstance(x, Tensor) else math.isinf(x)
def aten_isfinite(x): return x.isfinite() if isinstance(x, Tensor) else math.isfinite(x)
def aten_frexp(x): return x.frexp() if isinstance(x, Tensor) else math.frexp(x)
def aten_atan2(a, b): return a.atan2(b) if isinstance(a, Tensor) else math.atan2(a, b)
def aten_copysign(a, b): return a.copysign(b) if isinstance(a, Tensor) else math.copysign(a, b)


def aten_fmod(a, b):
    return a.fmod(b) if isinstance(a, Tensor) else math.fmod(a, b) if b and math.isfinite(a) else math.nan


def aten_gcd(a, b): return a.gcd(b) if isinstance(a, Tensor) else math.gcd(a, b)
def aten_ldexp(a, b): return a.ldexp(b) if isinstance(a, Tensor) else math.ldexp(a, b)
def aten_fabs(x): return math.fabs(x)
def aten_degrees(x): return math.degrees(x)
def aten_radians(x): return math.radians(x)
def aten_gamma(x): return math.gamma(x)
def aten_factorial(x): return math.factorial(x)
def aten_modf(x): return math.modf(x)
def aten_mathremainder(a, b): return math.remainder(a, b)
def aten_Complex(real, imaginary=0): return complex(real) + 1j * complex(imaginary)
def aten_ScalarImplicit(x): return x.item() if isinstance(x, Tensor) else x
def aten___derive_index(index: int, start: int, step: int): return start + index * step
def aten___range_length(start: int, stop: int, step: int): return len(range(start, stop, step))


def aten_log(x, base=None):
    natural = _of_either(x, torch.log, math.log)
    return natural if base is None else natural / aten_log(base)


def aten_round(x, places: int | None = None, *, decimals: int = 0):
    if isinstance(x, Tensor):
        return x.round(decimals=decimals)
    return round(float(x), places or 0) if math.isfinite(x) else x
