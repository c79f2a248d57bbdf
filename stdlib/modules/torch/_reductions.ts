"""Operators that combine the elements along some dimensions. Each is also a method of Tensor."""
from . import return_types
from ._dtypes import bool as _bool, dtype, uint8 as _uint8
from ._forms import _store as _finish_, _store_exactly
from ._support import (
    Ints, _as, _check, _floated, _floating, _inexact, _iota, _is_recorded, _narrowed, _positions, _sizes, _with_rule,
    _wrap,
)
from ._tensor import Tensor


def _dims(input, dim):
    if isinstance(dim, int):
        return (dim,)
    return tuple(dim) if dim else tuple(range(input.dim()))


def _drop(reduced, dims, keepdim):
    """Removes the dimensions that a primitive has left with the size 1."""
    if keepdim or reduced.dim() == 0:
        return reduced
    if len(dims) == 1:
        return _ops.tensor.select(reduced, dims[0], 0)
    return reduced.view(()) if len(dims) == reduced.dim() else reduced.squeeze(dims)


def _count(input, dims):
    count = 1
    for dim in dims if input.dim() else ():
        count *= input.size(dim)
    return count


def sum(input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    dims = _dims(input, dim)
    return _as(_drop(_ops.tensor.sum(_as(input, dtype), dims), dims, keepdim), dtype)


def nansum(input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    return sum(input.masked_fill(input.isnan(), 0), dim, keepdim, dtype=dtype)


def prod(input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    dims = _dims(input, dim)
    return _as(_drop(_ops.tensor.prod(_as(input, dtype), dims), dims, keepdim), dtype)


def _extreme_dims(input, dim):
    _check(input.numel() or isinstance(dim, int) or dim, "Expected reduction dim to be specified for an empty input")
    return _dims(input, dim)


def amax(input: Tensor, dim: Ints | None = (), keepdim: bool = False, *, out: Tensor | None = None):
    dims = _extreme_dims(input, dim)
    return _store_exactly(_drop(_ops.tensor.amax(input, dims), dims, keepdim), out)


def amin(input: Tensor, dim: Ints | None = (), keepdim: bool = False, *, out: Tensor | None = None):
    dims = _extreme_dims(input, dim)
    return _store_exactly(_drop(_ops.tensor.amin(input, dims), dims, keepdim), out)


def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False, out: tuple | list | None = None):
    for each in () if out is None else out:
        _check(each.dtype is input.dtype, "aminmax(): 'out' must have the input's dtype")
    return _finish_(return_types.aminmax(amin(input, dim, keepdim), amax(input, dim, keepdim)), out=out)


def mean(input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    x = _as(input, dtype)
    return _narrowed(_inexact(x, "mean").sum(dim, keepdim) / _count(x, _dims(x, dim)), x)


def nanmean(input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    x = _as(input, dtype)
    return _narrowed(nansum(_inexact(x, "nanmean"), dim, keepdim) / (x == x).sum(dim, keepdim), x)


def count_nonzero(input: Tensor, dim: Ints | None = None):
    return (input != 0).sum(dim)


def _truth(marks, input, dim, keepdim, wanted):
    """Whether the number of marks being zero is what is `wanted`. An empty list of dimensions reduces none."""
    counts = marks if isinstance(dim, (tuple, list)) and not dim else marks.sum(dim, keepdim)
    return _as(counts == 0 if wanted else counts != 0, _uint8 if input.dtype is _uint8 else _bool)


def any(input: Tensor, dim: Ints | None = None, keepdim: bool = False):
    return _truth(_as(input, _bool), input, dim, keepdim, False)


def all(input: Tensor, dim: Ints | None = None, keepdim: bool = False):
    return _truth(input == 0, input, dim, keepdim, True)


def _first_index(input, extreme, dim, keepdim):
    """Where the extreme first occurs. A NaN counts as the extreme."""
    if input.dim() == 0:
        return _iota(1, input).view(())
    return _positions(input, dim).where((input == extreme) | input.isnan(), input.size(dim)).amin(dim, keepdim)


def _arg_extreme(input, dim, keepdim, greatest):
    _check(input.dtype is not _bool, "argmax() and argmin() do not support bool input")
    if dim is None:
        index = _arg_extreme(input.reshape(-1), 0, False, greatest)
        return index.view((1,) * input.dim()) if keepdim else index
    return _first_index(input, input.amax(dim, True) if greatest else input.amin(dim, True), dim, keepdim)


def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False): return _arg_extreme(input, dim, keepdim, True)


def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False):
    return _arg_extreme(input, dim, keepdim, False)


def _with_indices(input, extreme, dim, keepdim):
    """Of equal extremes, only the one that is named gets a gradient."""
    indices = _first_index(input, extreme, dim, keepdim)
    values = input.gather(dim, indices.view(extreme.shape)) if _is_recorded(input) else extreme
    return _drop(values, (dim,), keepdim), indices


def max(input: Tensor, dim: Tensor | int | None = None, keepdim: bool = False, *, other: Tensor | None = None):
    if isinstance(dim, int):
        return return_types.max(*_with_indices(input, input.amax(dim, True), dim, keepdim))
    return input.maximum(dim) if dim is not None else input.amax() if other is None else input.maximum(other)


def min(input: Tensor, dim: Tensor | int | None = None, keepdim: bool = False, *, other: Tensor | None = None):
    if isinstance(dim, int):
        return return_types.min(*_with_indices(input, input.amin(dim, True), dim, keepdim))
    return input.minimum(dim) if dim is not None else input.amin() if other is None else input.minimum(other)


def _shifted(x, dim):
    _wrap(dim, x)
    return x - x.amax(dim, True) if x.numel() else x


def softmax(input: Tensor, dim: int, dtype: dtype | None = None):
    x = _as(input, dtype)
    powers = _shifted(_floating(x, "softmax"), dim).exp()
    return _with_rule("softmax", _narrowed(powers * powers.sum(dim, True).reciprocal(), x).contiguous(), x, dim)


def log_softmax(input: Tensor, dim: int, dtype: dtype | None = None):
    x = _as(input, dtype)
    shifted = _shifted(_floating(x, "log_softmax"), dim)
    return _with_rule("log_softmax", _narrowed(shifted - shifted.exp().sum(dim, True).log(), x).contiguous(), x, dim)


def logsumexp(input: Tensor, dim: Ints, keepdim: bool = False):
    x = _floated(input)
    if x.numel() == 0:
        return _narrowed(x.sum(dim, keepdim).log(), input)
    peak = x.real.amax(dim, True)
    shift = peak.masked_fill(peak.isinf(), 0)
    result = _with_rule("logsumexp", (x - shift).exp().sum(dim, True).log() + shift, x)
    return _narrowed(_drop(result, _dims(x, dim), keepdim), input)


def trace(input: Tensor):
    _check(input.dim() == 2, "trace: expected a matrix")
    return input.diagonal().sum()


def sum_to_size(input: Tensor, *size):
    wanted = _sizes(size)
    _check(_ops.tensor.broadcast(wanted, input.shape) == input.shape, "the size does not expand to the tensor's")
    extra = input.dim() - len(wanted)
    summed = [dim for dim in range(input.dim()) if dim < extra or wanted[dim - extra] != input.size(dim)]
    return input.sum(summed, True).view(wanted) if summed else input.unsqueeze(0).sum(0)
