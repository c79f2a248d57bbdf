"""Special functions, under SciPy's names."""
from ._arithmetic import round
from ._elementary import _in_common, erf, erfc, exp2, expm1, log1p, logit, sigmoid as expit, xlogy
from ._forms import _store as _finish_
from ._reductions import log_softmax, logsumexp, softmax
from ._special import (
    digamma, digamma as psi, erfinv, i0, igamma as gammainc, igammac as gammaincc, lgamma as gammaln,
    mvlgamma as multigammaln, polygamma, sinc,
)
from ._support import _as, _floated, _narrowed, _with_rule
from ._tensor import Tensor

_ROOT_HALF = 0.7071067811865476


def erfcx(input: Tensor): return _ops.tensor.erfcx(input)
def ndtri(input: Tensor): return _ops.tensor.ndtri(input)
def i0e(input: Tensor): return _ops.tensor.i0e(input)
def i1e(input: Tensor): return _ops.tensor.i1e(input)
def ndtr(input: Tensor): return _narrowed((1 + (_floated(input) * _ROOT_HALF).erf()) * 0.5, input)
def i1(input: Tensor): return _narrowed(i1e(_floated(input)) * _floated(input).abs().exp(), input)


def zeta(input: Tensor | int | float, other: Tensor | int | float):
    result = _ops.tensor.zeta(input, other)
    # PyTorch's series has no limit at infinity.
    return result.masked_fill((result == 0) & ((input == 1e999) | (other == 1e999)), _ops.float.parse("nan"))


def log_ndtr(input: Tensor):
    x = _floated(input)
    t = x * _ROOT_HALF
    result = ((erfcx(-t) / 2).log() - t * t).where(input < -1, (-t.erfc() / 2).log1p())
    return _narrowed(_with_rule("log_ndtr", result, x), input)


def entr(input: Tensor):
    x = _floated(input)
    return _narrowed((-x * x.log()).masked_fill(x == 0, 0).masked_fill(x < 0, -1e999), input)


def xlog1py(input: Tensor | int | float, other: Tensor | int | float):
    x, y, dtype = _in_common(input, other)
    return _as((x * y.log1p()).masked_fill((x == 0) & (y == y), 0), dtype)
