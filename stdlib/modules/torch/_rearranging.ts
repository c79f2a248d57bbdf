"""Operators that copy elements to other places. Each is also a method of Tensor."""
from ._forms import _store as _finish_, _update as _update_
from ._support import Ints, _NATURAL, _check, _ints, _iota, _sizes, _wrap
from ._tensor import Tensor
from ._views import _distinct_dims

_in_place_ = ("tril", "triu")


def flip(input: Tensor, *named, dims: Ints | None = None):
    result = input
    for dim in _distinct_dims(input, _sizes(named) if dims is None else dims):
        if input.dim() > 0:
            size = input.size(dim)
            result = _ops.tensor.take(result, dim, (size - 1 - _iota(size, input),), _NATURAL)
    return input.clone() if result is input else result


def _flip_one(input, dim):
    _check(input.dim() > dim, "the tensor has too few dimensions to be flipped this way")
    return flip(input, dim)


def flipud(input: Tensor): return _flip_one(input, 0)
def fliplr(input: Tensor): return _flip_one(input, 1)


def rot90(input: Tensor, k: int = 1, dims: tuple | list = (0, 1)):
    _check(input.dim() >= 2 and len(_distinct_dims(input, dims)) == 2, "rot90 needs two distinct dimensions")
    if k % 2 == 0:
        return flip(input, dims) if k % 4 else input.clone()
    first, second = list(dims)
    return flip(input, second if k % 4 == 1 else first).transpose(first, second)


def roll(input: Tensor, shifts: Ints, dims: Ints | None = None):
    amounts, along = _ints(shifts), () if dims is None else _ints(dims)
    _check(len(amounts) > 0, "`shifts` required")
    if not along and len(amounts) == 1:
        return roll(input.reshape(-1), amounts, 0).view(input.shape)
    if len(amounts) != len(along):
        raise RuntimeError(f"shifts and dimensions must align. shifts: {len(amounts)}, dims: {len(along)}")
    result = input
    for index in range(len(along) if input.numel() else 0):
        size = input.size(along[index])
        moved = amounts[index] % size
        if moved:
            kept, wrapped = result.split([size - moved, moved], along[index])
            result = _ops.tensor.cat(along[index], wrapped, kept)
    return input.clone() if result is input else result


def tile(input: Tensor, *named, dims: tuple | list | None = None):
    counts = _sizes(named) if dims is None else tuple(dims)
    return input.repeat((1,) * (input.dim() - len(counts)) + counts)


def _repeated_positions(counts):
    _check(counts.dim() == 1 and not counts.is_floating_point(), "repeats must be a 0-dim or 1-dim integer tensor")
    _check(not (counts < 0).any(), "repeats can not be negative")
    return _ops.tensor.search(counts.cumsum(0), _iota(int(counts.sum()), counts), True)


def repeat_interleave(
    input: Tensor, repeats: Tensor | int | None = None, dim: int | None = None, *, output_size: int | None = None
):
    if repeats is None:
        return _repeated_positions(input).to(input.dtype)
    source = input.reshape(-1) if dim is None else input
    at = _wrap(0 if dim is None else dim, source)
    if isinstance(repeats, int):
        _check(repeats >= 0, "Repeats must be non-negative")
        sizes = _ops.tensor.sizes(source)
        copies = _ops.tensor.convert(
            source.unsqueeze(at + 1), input.dtype, sizes[: at + 1] + (repeats,) + sizes[at + 1 :], None
        )
        result = copies.flatten(at, at + 1)
    else:
        counts = repeats.reshape(1).expand(source.size(at)) if repeats.numel() == 1 and repeats.dim() <= 1 else repeats
        _check(counts.shape == (source.size(at),), "repeats must have the same size as input along dim")
        result = source.index_select(at, _repeated_positions(counts))
    _check(output_size is None or output_size == result.size(at), "output_size does not match the repeats")
    return result


def _diagonals(input):
    _check(input.dim() >= 2, "the input tensor must have at least 2 dimensions")
    return _iota(input.size(-1), input) - _iota(input.size(-2), input).unsqueeze(1)


def tril(input: Tensor, diagonal: int = 0): return input.masked_fill(_diagonals(input) > diagonal, 0)
def triu(input: Tensor, diagonal: int = 0): return input.masked_fill(_diagonals(input) < diagonal, 0)
def diagflat(input: Tensor, offset: int = 0): return diag_embed(input.reshape(-1), offset)


def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1):
    size = input.size(-1) + abs(offset)
    rank = input.dim() + 1
    _check(
        _ops.tensor.wrap_dim(dim1, rank) != _ops.tensor.wrap_dim(dim2, rank), "diagonal dimensions cannot be identical"
    )
    padding = input.new_zeros(input.shape[:-1] + (abs(offset),))
    by_column = _ops.tensor.cat(-1, (padding, input) if offset > 0 else (input, padding))
    square = by_column.unsqueeze(-2).expand(input.shape[:-1] + (size, size))
    return square.masked_fill(_diagonals(square) != offset, 0).movedim((-2, -1), (dim1, dim2)).contiguous()


def diag(input: Tensor, diagonal: int = 0):
    _check(input.dim() in (1, 2), "diag(): Supports 1D or 2D tensors")
    return diag_embed(input, diagonal) if input.dim() == 1 else input.diagonal(diagonal).clone()
