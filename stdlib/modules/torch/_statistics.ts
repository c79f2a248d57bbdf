"""Variances, norms and counts. Each function is also a method of Tensor."""
from . import linalg as _linalg, return_types
from ._creation import linspace
from ._dtypes import bool as _bool, dtype, float32, float64, int64
from ._forms import _store as _finish_, _update as _update_
from ._reductions import _count, _dims
from ._support import (
    Ints, _ADD, _NATURAL, _as, _check, _constant_in, _floated, _inexact, _is_inexact, _is_recorded, _narrowed,
    _with_rule, _wrap,
)
from ._tensor import Tensor

_in_place_ = ("renorm",)


def _squared(x): return x.real * x.real + x.imag * x.imag if x.is_complex() else x * x
def _root(total, order=2): return _with_rule("root", total ** (1 / order), total, order)


def _variance(input, dim, unbiased, keepdim, correction):
    if isinstance(dim, bool):
        return _variance(input, None, dim, keepdim, correction)
    x = _inexact(input, "var")
    freedom = _count(x, _dims(x, dim)) - (int(unbiased) if correction is None else correction)
    return _squared(x - x.mean(dim, True)).sum(dim, keepdim) / (freedom if freedom > 0 else 0)


def var(input: Tensor, dim: Ints | None = None, unbiased: bool = True, keepdim: bool = False, *, correction=None):
    return _narrowed(_variance(input, dim, unbiased, keepdim, correction), input)


def std(input: Tensor, dim: Ints | None = None, unbiased: bool = True, keepdim: bool = False, *, correction=None):
    return _narrowed(_root(_variance(input, dim, unbiased, keepdim, correction)), input)


def var_mean(input: Tensor, dim: Ints | None = None, unbiased: bool = True, keepdim: bool = False, *, correction=None):
    spread = var(input, dim, unbiased, keepdim, correction=correction)
    return spread, input.mean(None if isinstance(dim, bool) else dim, keepdim)


def std_mean(input: Tensor, dim: Ints | None = None, unbiased: bool = True, keepdim: bool = False, *, correction=None):
    spread = std(input, dim, unbiased, keepdim, correction=correction)
    return spread, input.mean(None if isinstance(dim, bool) else dim, keepdim)


def _powers(sizes, p):
    """Below the order 1 the slope at zero is infinite, and is left out."""
    if p < 1 and _is_recorded(sizes):
        return (sizes.masked_fill(sizes == 0, 1) ** p).where(sizes != 0, sizes.detach() ** p)
    return sizes ** p


def _vector_norm(input, p, dim, keepdim):
    x = _inexact(input, "norm")
    if p == 2:
        result = _root(_squared(x).sum(dim, keepdim))
    elif p == 1:
        result = x.abs().sum(dim, keepdim)
    elif p == 0:
        result = _constant_in((x != 0).sum(dim, keepdim, dtype=x.dtype.to_real()), x)
    elif p == 1e999 or p == -1e999:
        _check(_count(x, _dims(x, dim)) > 0, "the norm of this order has no identity, so it needs elements to reduce")
        result = x.abs().amax(_dims(x, dim), keepdim) if p > 0 else x.abs().amin(_dims(x, dim), keepdim)
    else:
        _check(p > 0 or _count(x, _dims(x, dim)) > 0, "a norm of negative order needs elements to reduce")
        result = _root(_powers(x.abs(), p).sum(dim, keepdim), p)
    return _narrowed(result, input)


def norm(
    input: Tensor, p: int | float | str | None = "fro", dim: Ints | None = None, keepdim: bool = False,
    dtype: dtype | None = None,
):
    if not isinstance(p, str):
        return _vector_norm(_as(input, dtype), 2 if p is None else p, dim, keepdim)
    if p == "nuc":
        return _linalg.norm(input, p, dim, keepdim, dtype=dtype)
    _check(p == "fro", "only 'fro' and 'nuc' are valid names of a norm")
    return _vector_norm(_as(input, dtype), 2, dim, keepdim)


def dist(input: Tensor, other: Tensor, p: int | float = 2): return _vector_norm(input - other, p, None, False)


def renorm(input: Tensor, p: int | float, dim: int, maxnorm: float):
    _check(p > 0 and maxnorm >= 0, "renorm: p must be positive, and maxnorm not negative")
    _check(input.dim() > 1, "renorm: input needs at least 2 dimensions")
    x = _inexact(input, "renorm")
    norms = _vector_norm(x, p, [each for each in range(x.dim()) if each != _wrap(dim, x)], True)
    return _narrowed(x * (maxnorm / (norms + 1e-7)).where(norms > maxnorm, 1), input)


def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0):
    _check(minlength >= 0, "minlength should be >= 0")
    if input.dim() == 1 and input.numel() == 0:
        return input.new_zeros(minlength, dtype=int64)
    _check(input.dim() == 1 and not _is_inexact(input) and input.min() >= 0,
           "bincount only supports 1-d non-negative integral inputs.")
    _check(weights is None or weights.shape == input.shape, "weights should be 1-d and have the same length as input")
    dtype = int64 if weights is None else float32 if weights.dtype is float32 else float64
    counts = input.new_zeros(max(int(input.max()) + 1, minlength), dtype=dtype)
    _ops.tensor.put(counts, 0, (input.long(),), _NATURAL, 1 if weights is None else weights, _ADD)
    return counts


def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0):
    _check(bins > 0 and min <= max, "histc: bins must be positive, and max must be larger than min")
    low, high = (float(input.min()), float(input.max())) if min == max and input.numel() else (min, max)
    _check(-1e999 < low <= high < 1e999, "histc: the range is not finite")
    if low == high:
        low, high = low - 1, high + 1
    inside = input[(input >= low) & (input <= high)]
    places = ((inside - low) * bins / (high - low)).long().clamp_max(bins - 1)
    return _as(bincount(places, minlength=bins), input.dtype)


def _even_edges(values, bins, range):
    _check(bins > 0, "histogram: bins must be positive")
    if range is not None:
        low, high = [float(each) for each in range]
    else:
        low, high = (float(values.min()), float(values.max())) if values.numel() else (0.0, 1.0)
    _check(-1e999 < low <= high < 1e999, "histogram: the range must be finite, and must not descend")
    margin = 0.5 if low == high else 0.0
    return linspace(low - margin, high + margin, bins + 1, dtype=values.dtype, device=values.device)


def histogram(
    input: Tensor, bins: Tensor | int = 100, *, range: tuple | list | None = None, weight: Tensor | None = None,
    density: bool = False,
):
    _check(input.is_floating_point(), "histogram is only implemented for floating point tensors")
    _check(weight is None or weight.shape == input.shape, "histogram: the weight must have the input's shape")
    values = input.reshape(-1)
    edges = bins.clone() if isinstance(bins, Tensor) else _even_edges(values, bins, range)
    _check(edges.dim() == 1 and edges.size(0) > 1, "histogram: bins must be a vector of at least two edges")
    places = (_ops.tensor.search(edges, values, True) - 1).clamp(0, edges.size(0) - 2)
    shares = values.new_ones(values.shape) if weight is None else weight.reshape(-1)
    inside = shares.where((values >= edges[0]) & (values <= edges[-1]), 0)
    counts = values.new_zeros(edges.size(0) - 1).index_add(0, places, inside)
    return return_types.histogram(counts / counts.sum() / edges.diff() if density else counts, edges)


def cov(input: Tensor, *, correction: int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None):
    _check(input.dim() <= 2, "cov(): expected input to have two or fewer dimensions")
    _check(input.dtype is not _bool, "cov(): bool dtype is not supported for input")
    _check(fweights is None or not _is_inexact(fweights), "cov(): fweights must be integers")
    _check(aweights is None or aweights.is_floating_point(), "cov(): aweights must be floating point")
    rows = _floated(input.view(1, -1) if input.dim() < 2 else input)
    weights = rows.real.new_ones(rows.size(1))
    for given in (fweights, aweights):
        if given is not None:
            _check(given.dim() <= 1 and given.numel() == rows.size(1), "cov(): each observation needs one weight")
            _check(not _ops.mode.has_elements() or not (given < 0).any(), "cov(): weights cannot be negative")
            weights = weights * given
    total = weights.sum()
    centred = rows - (rows * weights).sum(1, True) / total
    freedom = total - correction * (1 if aweights is None else (weights * aweights).sum() / total)
    return _narrowed((centred @ (centred * weights).mH / freedom.clamp_min(0)).squeeze(), input)


def corrcoef(input: Tensor):
    covariance = cov(input)
    if covariance.dim() == 0:
        return covariance / covariance
    spread = covariance.diagonal().sqrt()
    ratios = covariance / spread[:, None] / spread
    return ratios.view_as_real().clamp(-1, 1).view_as_complex() if ratios.is_complex() else ratios.clamp(-1, 1)
