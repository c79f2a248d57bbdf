"""Operators that read or write the places that a tensor names. Each is also a method of Tensor."""
from typing import Final

from ._dtypes import bool as _bool, int32, int64
from ._forms import _check_unshared, _store as _finish_, _store_exactly
from ._indexing import _write
from ._support import (
    Number, _ADD, _MAXIMUM, _MINIMUM, _MULTIPLY, _NATURAL, _NATURAL_OR_RUNTIME_ERROR, _REPLACE, _WRAPPING, _check,
    _constant_in, _element, _is_inexact, _is_recorded, _positions, _wrap,
)
from ._tensor import Tensor


def nonzero(input: Tensor, *, as_tuple: Final[bool] = False):
    if as_tuple:
        return _ops.tensor.nonzero(_dimensioned(input)).unbind(1)
    return _ops.tensor.nonzero(input)


def argwhere(input: Tensor): return _ops.tensor.nonzero(input)
def _dimensioned(input): return input.view(1) if input.dim() == 0 else input


def nonzero_static(input: Tensor, *, size: int, fill_value: int = -1):
    _check(size >= 0, "nonzero_static: 'size' must not be negative")
    found = _ops.tensor.nonzero(input)[:size]
    return _ops.tensor.cat(0, found, found.new_full((size - found.size(0), input.dim()), fill_value))


def take(input: Tensor, index: Tensor, *, out: Tensor | None = None):
    _check(index.dtype is int64, "take(): Expected dtype int64 for index")
    return _store_exactly(_ops.tensor.take(input.reshape(-1), 0, (index,), _WRAPPING), out, input, index)


def put(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False):
    _check_dtypes(input, source)
    if index.numel() != source.numel():
        raise IndexError(f"put(): there are {index.numel()} indices for {source.numel()} elements")
    flat = input.reshape(-1).clone()
    _ops.tensor.put(flat, 0, (index.reshape(-1),), _WRAPPING, source.reshape(-1), _ADD if accumulate else _REPLACE)
    return flat.view(input.shape)


def put_(input: Tensor, index: Tensor, source: Tensor, accumulate: bool = False):
    _check_unshared(input, index, source)
    return input.copy_(put(input, index, source, accumulate))


def _vector(index):
    if index.dim() > 1:
        raise IndexError("Index is supposed to be a vector")
    return _dimensioned(index)


def index_select(input: Tensor, dim: int, index: Tensor, *, out: Tensor | None = None):
    _check(index.dtype is int64 or index.dtype is int32, "index_select(): Expected dtype int32 or int64 for index")
    at = _wrap(dim, input)
    picked = _ops.tensor.take(
        _dimensioned(input), at, (_vector(index),), _NATURAL if at == 0 else _NATURAL_OR_RUNTIME_ERROR
    )
    return _store_exactly(picked.view(()) if input.dim() == 0 else picked, out, input, index)


def _grid(input, dim, index):
    """The indices of each element of `index`, with its value in place of the one along `dim`."""
    at = _wrap(dim, input)
    _check(index.dim() == input.dim(), "Index tensor must have the same number of dimensions as input tensor")
    for each in range(input.dim()):
        if each != at and index.size(each) > input.size(each):
            raise RuntimeError(
                f"Expected index {list(index.shape)} to be no larger than {list(input.shape)} apart from dimension {at}"
            )
    return tuple([index if each == at else _positions(index, each) for each in range(input.dim())])


def gather(input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Tensor | None = None):
    if index.numel() == 0:
        _wrap(dim, input)
        return _store_exactly(_constant_in(input.new_zeros(index.shape), input), out)
    source = _dimensioned(input)
    picked = _ops.tensor.take(source, 0, _grid(source, dim, _dimensioned(index)), _NATURAL_OR_RUNTIME_ERROR)
    return _store_exactly(picked.view(()) if index.dim() == 0 else picked, out, input, index)


def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None):
    if dim is None:
        return gather(input.reshape(-1), 0, indices.reshape(-1))
    _check(
        input.dim() == indices.dim(), "take_along_dim(): input and indices should have the same number of dimensions"
    )
    at = _wrap(dim, input)
    own, theirs = list(input.shape), list(indices.shape)
    own[at] = theirs[at] = 1
    sizes = _ops.tensor.broadcast(tuple(own), tuple(theirs))
    wrapped = indices.where(indices >= 0, indices + input.size(at))
    return gather(
        input.expand(sizes[:at] + (-1,) + sizes[at + 1 :]), at, wrapped.expand(sizes[:at] + (-1,) + sizes[at + 1 :])
    )


def _check_dtypes(target, source):
    _check(source.dtype is target.dtype, "Expected the source and the tensor that is written to have the same dtype")


def _scatter(target, dim, index, source, combine):
    _wrap(dim, target)
    if isinstance(source, Tensor):
        _check_dtypes(target, source)
    if index.numel() == 0:
        return target
    places = _dimensioned(index)
    if isinstance(source, Tensor):
        values = _dimensioned(source)
        _check(values.dim() == places.dim(), "Index tensor must have the same number of dimensions as src tensor")
        for each in range(places.dim()):
            values = values.narrow(each, 0, places.size(each))
    else:
        values = _element(source, target.dtype)
    destination = _dimensioned(target)
    _ops.tensor.put(destination, 0, _grid(destination, dim, places), _NATURAL_OR_RUNTIME_ERROR, values, combine)
    return target


def scatter_(
    input: Tensor, dim: int, index: Tensor, src: Tensor | Number | None = None, *, value: Number | None = None,
    reduce: str | None = None,
):
    _check(reduce is None or reduce in ("add", "multiply"), "reduce argument must be either add or multiply.")
    combine = _REPLACE if reduce is None else _ADD if reduce == "add" else _MULTIPLY
    return _scatter(input, dim, index, value if src is None else src, combine)


def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor): return _scatter(input, dim, index, src, _ADD)


def _neutral(source, reduce):
    if reduce != "amax" and reduce != "amin":
        return source.new_full(source.shape, reduce == "prod")
    return source.new_full(source.shape, -1e999 if reduce == "amax" else 1e999) if _is_inexact(source) else source


def _reduce_into(target, write, source, reduce, include_self):
    """`write(target, values, combine)` puts values at the indexed places."""
    names = ("sum", "mean", "prod", "amax", "amin")
    _check(reduce in names, "reduce argument must be either sum, prod, mean, amax or amin")
    if not include_self:
        write(target, _neutral(source, reduce), _REPLACE)
    write(target, source, (_ADD, _ADD, _MULTIPLY, _MAXIMUM, _MINIMUM)[names.index(reduce)])
    if reduce == "mean":
        counts = write(target.new_full(target.shape, include_self), source.new_ones(source.shape), _ADD)
        divisors = counts.masked_fill(counts == 0, 1)
        target.copy_(target / divisors if _is_inexact(target) else target // divisors)
    return target


def scatter_reduce_(input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True):
    write = lambda target, values, combine: _scatter(target, dim, index, values, combine)
    return _reduce_into(input, write, src, reduce, include_self)


def _put_slices(target, dim, index, source, combine):
    at, places = _wrap(dim, target), _vector(index)
    destination, values = _dimensioned(target), _dimensioned(source)
    _check_dtypes(target, source)
    if values.shape != destination.shape[:at] + (places.size(0),) + destination.shape[at + 1:]:
        raise RuntimeError(
            f"a source of size {list(source.shape)} does not suit {places.size(0)} indices into {list(target.shape)}"
        )
    _ops.tensor.put(destination, at, (places,), _NATURAL, values, combine)
    return target


def index_copy_(input: Tensor, dim: int, index: Tensor, source: Tensor):
    return _put_slices(input, dim, index, source, _REPLACE)


def index_add_(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number | None = None):
    return _put_slices(input, dim, index, source if alpha is None else source * _element(alpha, source.dtype), _ADD)


def index_reduce_(input: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True):
    write = lambda target, values, combine: _put_slices(target, dim, index, values, combine)
    return _reduce_into(input, write, source, reduce, include_self)


def index_fill_(input: Tensor, dim: int, index: Tensor, value: Tensor | Number):
    _check(index.dim() <= 1, "Index has to be a vector/scalar")
    target, at = _dimensioned(input), _wrap(dim, input)
    # A place that is named twice gives the value its gradient once.
    is_recorded = isinstance(value, Tensor) and _is_recorded(value)
    places = (index + target.size(at)).where(index < 0, index).unique() if is_recorded else index
    _ops.tensor.put(target, at, (places,), _WRAPPING, _element(value, input.dtype), _REPLACE)
    return input


def index_put_(input: Tensor, indices: tuple | list, values: Tensor, accumulate: bool = False):
    _check_dtypes(input, values)
    _write(
        input, tuple([slice(None) if each is None else each for each in indices]), values,
        _ADD if accumulate else _REPLACE,
    )
    return input


def _check_mask(mask):
    _check(mask.dtype is _bool, "expected BoolTensor for mask")


def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None):
    _check_mask(mask)
    sizes = _ops.tensor.broadcast(input.shape, mask.shape)
    return _store_exactly(input.expand(sizes).reshape(-1)[mask.expand(sizes).reshape(-1)], out, input, mask)


def masked_scatter_(input: Tensor, mask: Tensor, source: Tensor):
    _check_mask(mask)
    _check_dtypes(input, source)
    places = nonzero(mask.expand(input.shape), as_tuple=True)
    _check(places[0].numel() <= source.numel(), "Number of elements of source < number of ones in mask")
    _ops.tensor.put(_dimensioned(input), 0, places, _NATURAL, source.reshape(-1)[:places[0].numel()], _REPLACE)
    return input


def masked_scatter(input: Tensor, mask: Tensor, source: Tensor):
    return masked_scatter_(input.expand(_ops.tensor.broadcast(input.shape, mask.shape)).clone(), mask, source)


def scatter(
    input: Tensor, dim: int, index: Tensor, src: Tensor | Number | None = None, *, value: Number | None = None,
    reduce: str | None = None,
):
    return scatter_(input.clone(), dim, index, src, value=value, reduce=reduce)


def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor):
    return scatter_add_(input.clone(), dim, index, src)


def scatter_reduce(input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True):
    return scatter_reduce_(input.clone(), dim, index, src, reduce, include_self=include_self)


def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor):
    return index_copy_(input.clone(), dim, index, source)


def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number | None = None):
    return index_add_(input.clone(), dim, index, source, alpha=alpha)


def index_reduce(input: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str, *, include_self: bool = True):
    return index_reduce_(input.clone(), dim, index, source, reduce, include_self=include_self)


def index_fill(input: Tensor, dim: int, index: Tensor, value: Tensor | Number):
    return index_fill_(input.clone(), dim, index, value)


def index_put(input: Tensor, indices: tuple | list, values: Tensor, accumulate: bool = False):
    return index_put_(input.clone(), indices, values, accumulate)


def _with_part(input, view, src):
    """A copy of the input in which `src` replaces what `view` picks."""
    result = input.clone()
    part = view(result)
    if part.shape != src.shape:
        raise RuntimeError(f"expected src to have the size {list(part.shape)}, but it has {list(src.shape)}")
    part.copy_(src)
    return result


def select_scatter(input: Tensor, src: Tensor, dim: int, index: int):
    return _with_part(input, lambda whole: whole.select(dim, index), src)


def slice_scatter(
    input: Tensor, src: Tensor, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1,
):
    return _with_part(input, lambda whole: _ops.tensor.slice(whole, dim, start, end, step), src)


def diagonal_scatter(input: Tensor, src: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1):
    return _with_part(input, lambda whole: whole.diagonal(offset, dim1, dim2), src)
