"""Sorting, selecting and searching. Each function is also a method of Tensor."""
from typing import Final

from . import return_types
from ._dtypes import bool as _bool, float32, float64, int32
from ._forms import _store as _finish_, _store_exactly
from ._support import _ADD, _NATURAL, _REPLACE, _as, _check, _common_type, _iota, _wrap
from ._tensor import Tensor


def argsort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False):
    return _ops.tensor.argsort(input.transpose(dim, -1), descending).transpose(dim, -1).contiguous()


def sort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = False):
    indices = argsort(input, dim, descending)
    return return_types.sort(input.gather(dim, indices), indices)


def msort(input: Tensor): return sort(input, 0).values


def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True):
    indices = _ops.tensor.top(input.transpose(dim, -1), k, largest, sorted).transpose(dim, -1).contiguous()
    return return_types.topk(input.gather(dim, indices), indices)


def _size_to_reduce(input, dim):
    size = input.size(dim) if input.dim() else _wrap(dim, input) + 1
    if size == 0:
        raise IndexError(f"Expected reduction dim {dim} to have non-zero size.")
    return size


def _ranked(input, rank, dim, keepdim):
    """The value and index that have each rank, which is a tensor with the size 1 along `dim`."""
    indices = argsort(input, dim).gather(dim, rank)
    values = input.gather(dim, indices)
    return (values, indices) if keepdim else (values.squeeze(dim), indices.squeeze(dim))


def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False, *, out: tuple | list | None = None):
    _check(1 <= k <= _size_to_reduce(input, dim), "kthvalue(): selected number k out of range")
    values, indices = _ranked(input, input.isnan().sum(dim, True) * 0 + (k - 1), dim, keepdim)
    if out is None:
        return return_types.kthvalue(values, indices)
    return return_types.kthvalue(_store_exactly(values, out[0], input), _store_exactly(indices, out[1], input))


def _middle(input, dim, keepdim, skips_nan):
    size = _size_to_reduce(input, dim)
    numbers = (input == input).sum(dim, True)
    rank = ((numbers - 1) // 2).clamp_min(0) if skips_nan else numbers.where(numbers < size, (size - 1) // 2)
    return _ranked(input, rank, dim, keepdim)


def _middle_of_all(input, skips_nan):
    return _middle(input.reshape(-1), 0, False, skips_nan)[0] if input.numel() else _as(input.sum() / 0, input.dtype)


def median(input: Tensor, dim: int | None = None, keepdim: bool = False):
    return _middle_of_all(input, False) if dim is None else return_types.median(*_middle(input, dim, keepdim, False))


def nanmedian(input: Tensor, dim: int | None = None, keepdim: bool = False):
    return _middle_of_all(input, True) if dim is None else return_types.nanmedian(*_middle(input, dim, keepdim, True))


def mode(input: Tensor, dim: int = -1, keepdim: bool = False):
    if _size_to_reduce(input, dim) == 1:
        return return_types.mode(*kthvalue(input, 1, dim, keepdim))
    ordered = sort(input.transpose(dim, -1)).values
    ends = _ops.tensor.search(ordered, ordered, True)
    commonest = (ends - _ops.tensor.search(ordered, ordered, False)).argmax(-1, True)
    return return_types.mode(*_ranked(input, (ends.gather(-1, commonest) - 1).transpose(dim, -1), dim, keepdim))


def _quantile(input, q, dim, keepdim, interpolation, skips_nan):
    _check(input.numel() > 0, "quantile() input tensor must be non-empty")
    _check(input.dtype is float32 or input.dtype is float64, "quantile() input tensor must be either float or double")
    shares = q if isinstance(q, Tensor) else input.new_full((), q)
    _check(
        shares.dim() <= 1 and shares.dtype is input.dtype,
        "quantile() q must be a scalar or 1D tensor of the input's dtype",
    )
    _check(((shares >= 0) & (shares <= 1)).all(), "quantile() q values must be in the range [0, 1]")
    rows = sort(input.reshape(-1) if dim is None or input.dim() == 0 else input.movedim(dim, -1)).values
    last = rows.size(-1) - 1
    numbers = (rows == rows).sum(-1, True)
    ranks = (shares.view(-1) * (numbers - 1)).clamp_min(0)
    if not skips_nan:
        ranks = ranks.masked_fill(numbers <= last, last)
    if interpolation == "linear" or interpolation == "midpoint":
        weight = ranks.frac() if interpolation == "linear" else ranks * 0 + 0.5
        result = rows.gather(-1, ranks.long()).lerp(rows.gather(-1, ranks.ceil().long()), weight)
    else:
        _check(interpolation in ("lower", "higher", "nearest"),
               "quantile() interpolation must be one of linear, lower, higher, midpoint or nearest")
        nearby = (
            ranks.floor() if interpolation == "lower" else ranks.ceil() if interpolation == "higher" else ranks.round()
        )
        result = rows.gather(-1, nearby.long())
    kept = [1 if dim is None or each == _wrap(dim, input) else input.size(each) for each in range(input.dim())]
    return result.movedim(-1, 0).reshape(shares.shape + (tuple(kept) if keepdim else rows.shape[:-1]))


def quantile(
    input: Tensor, q: Tensor | float, dim: int | None = None, keepdim: bool = False, *, interpolation: str = "linear",
):
    return _quantile(input, q, dim, keepdim, interpolation, False)


def nanquantile(
    input: Tensor, q: Tensor | float, dim: int | None = None, keepdim: bool = False, *, interpolation: str = "linear",
):
    return _quantile(input, q, dim, keepdim, interpolation, True)


def _runs(input, dim, sorts):
    """The distinct slices along `dim`, or the elements; which of them each slice is; and how often each occurs."""
    slices = input.reshape(-1) if dim is None else input.movedim(dim, 0)
    count = slices.size(0)
    _check(count == 0 or slices.numel() > 0, "unique cannot be applied along a dimension when another is empty")
    order = _iota(count, input)
    if count == 0:
        return (
            (slices if dim is None else input).clone(),
            order.view(input.shape) if dim is None else order,
            order.clone(),
        )
    rows = slices.reshape(count, -1)
    for column in range(rows.size(1) - 1, -1, -1) if sorts else range(0):
        order = order[argsort(rows[order, column])]
    rows = rows[order]
    is_first = _ops.tensor.cat(0, order.new_ones(1, dtype=_bool), (rows[1:] != rows[:-1]).any(1))
    groups = is_first.cumsum(0) - 1
    distinct = slices[order[is_first]]
    inverse, counts = order.new_zeros(count), order.new_zeros(distinct.size(0))
    _ops.tensor.put(inverse, 0, (order,), _NATURAL, groups, _REPLACE)
    _ops.tensor.put(counts, 0, (groups,), _NATURAL, 1, _ADD)
    return (distinct, inverse.view(input.shape), counts) if dim is None else (distinct.movedim(0, dim), inverse, counts)


def _wanted(runs, return_inverse: Final, return_counts: Final):
    if return_inverse:
        return runs if return_counts else runs[:2]
    return (runs[0], runs[2]) if return_counts else runs[0]


def unique(
    input: Tensor, sorted: bool = True, return_inverse: Final[bool] = False, return_counts: Final[bool] = False,
    dim: int | None = None,
):
    return _wanted(_runs(input, dim, True), return_inverse, return_counts)


def unique_consecutive(
    input: Tensor, return_inverse: Final[bool] = False, return_counts: Final[bool] = False, dim: int | None = None
):
    return _wanted(_runs(input, dim, False), return_inverse, return_counts)


def _as_tensor(value, beside):
    return value if isinstance(value, Tensor) else beside.new_full((), value, dtype=_common_type(beside, value))


def searchsorted(
    sorted_sequence: Tensor, input: Tensor | int | float, *, out_int32: bool = False, right: bool = False,
    side: str | None = None, sorter: Tensor | None = None,
):
    _check(
        side is None or side == "right" or side == "left" and not right,
        "side must be 'left' or 'right', and agree with right",
    )
    _check(
        sorter is None or sorter.shape == sorted_sequence.shape, "the boundaries and the sorter must have the same size"
    )
    sequence = sorted_sequence if sorter is None else sorted_sequence.gather(-1, sorter)
    places = _ops.tensor.search(sequence, _as_tensor(input, sequence), right or side == "right")
    return _as(places, int32) if out_int32 else places


def bucketize(input: Tensor | int | float, boundaries: Tensor, *, out_int32: bool = False, right: bool = False):
    _check(boundaries.dim() == 1, "boundaries tensor must be 1 dimension")
    return searchsorted(boundaries, input, out_int32=out_int32, right=right)


def isin(
    elements: Tensor | int | float, test_elements: Tensor | int | float, *, assume_unique: bool = False,
    invert: bool = False,
):
    if not isinstance(test_elements, Tensor):
        return elements != test_elements if invert else elements == test_elements
    sought = _as_tensor(elements, test_elements)
    if test_elements.numel() == 0:
        return sought.new_full(sought.shape, invert, dtype=_bool)
    ordered = sort(test_elements.reshape(-1)).values
    # NaN sorts last, and would mislead the search.
    places = _ops.tensor.search(
        ordered.masked_fill(ordered.isnan(), 1e999) if ordered.is_floating_point() else ordered, sought, False
    )
    nearest = ordered.take(places.clamp_max(ordered.numel() - 1))
    return nearest != sought if invert else nearest == sought
