"""Operators on shapes, most of which share their input's elements. Each is also a method of Tensor."""
from ._support import _sizes
from ._tensor import Tensor


def numel(input: Tensor): return _ops.tensor.count(input)
def is_floating_point(input: Tensor): return input.dtype.is_floating_point
def clone(input: Tensor): return input.to(input.dtype, copy=True)
def detach(input: Tensor): return _ops.tensor.restride(input, input.shape, input.stride(), 0)
def select(input: Tensor, dim: int, index: int): return _ops.tensor.select(input, dim, index)
def unsqueeze(input: Tensor, dim: int): return _ops.tensor.unsqueeze(input, dim)
def permute(input: Tensor, *dims): return _ops.tensor.permute(input, _sizes(dims))
def broadcast_to(input: Tensor, size: tuple | list): return input.expand(size)
def unbind(input: Tensor, dim: int = 0): return tuple([input.select(dim, index) for index in range(input.size(dim))])


def reshape(input: Tensor, *shape):
    result = _ops.tensor.try_view(input, _sizes(shape))
    return input.contiguous().view(_sizes(shape)) if result is None else result


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1):
    first, last = _ops.tensor.wrap_dim(start_dim, input.dim()), _ops.tensor.wrap_dim(end_dim, input.dim())
    if first > last:
        raise RuntimeError("flatten() has invalid args: start_dim cannot come after end_dim")
    merged = 1
    for size in input.shape[first:last + 1]:
        merged *= size
    return input.reshape(input.shape[:first] + (merged,) + input.shape[last + 1:])


def unflatten(input: Tensor, dim: int, sizes: tuple | list):
    at = _ops.tensor.wrap_dim(dim, input.dim())
    return input.view(input.shape[:at] + tuple(sizes) + input.shape[at + 1:])


def transpose(input: Tensor, dim0: int, dim1: int):
    a, b = _ops.tensor.wrap_dim(dim0, input.dim()), _ops.tensor.wrap_dim(dim1, input.dim())
    return input.permute([b if dim == a else a if dim == b else dim for dim in range(input.dim())])


def t(input: Tensor):
    if input.dim() > 2:
        raise RuntimeError(f"t() expects a tensor with <= 2 dimensions, but self is {input.dim()}D")
    return input.transpose(0, -1)


def squeeze(input: Tensor, dim: int | tuple | list | None = None):
    named = range(input.dim()) if dim is None else (dim,) if isinstance(dim, int) else dim
    dims = [_ops.tensor.wrap_dim(each, input.dim()) for each in named]
    result = input.detach()
    for each in range(input.dim() - 1, -1, -1):
        if input.size(each) == 1 and each in dims:
            result = result.select(each, 0)
    return result


def narrow(input: Tensor, dim: int, start: int, length: int):
    size = input.size(dim)
    if not -size <= start <= size:
        raise IndexError(f"start out of range (expected to be in range of [{-size}, {size}], but got {start})")
    first = start + size if start < 0 else start
    if length < 0 or first + length > size:
        raise RuntimeError(f"start ({first}) + length ({length}) exceeds dimension size ({size}).")
    return _ops.tensor.slice(input, dim, first, first + length, 1)


def split(tensor: Tensor, split_size: int | tuple | list, dim: int = 0):
    size = tensor.size(dim)
    if isinstance(split_size, int):
        if split_size < 0 or split_size == 0 < size:
            raise RuntimeError(f"split expects a positive split_size, but got {split_size}")
        lengths = [min(split_size, size - start) for start in range(0, size, split_size)] if size else [0]
    else:
        lengths = list(split_size)
    if sum(lengths) != size:
        raise RuntimeError(f"split_with_sizes expects split_sizes to sum exactly to {size}, but got {lengths}")
    parts = []
    start = 0
    for length in lengths:
        parts.append(tensor.narrow(dim, start, length))
        start += length
    return tuple(parts)


def chunk(input: Tensor, chunks: int, dim: int = 0):
    if chunks <= 0:
        raise RuntimeError(f"chunk expects `chunks` to be greater than 0, got: {chunks}")
    size = input.size(dim)
    return input.split((size + chunks - 1) // chunks, dim) if size else input.split([0] * chunks, dim)


def roll(input: Tensor, shifts: int | tuple | list, dims: int | tuple | list | None = None):
    if dims is None:
        return roll(input.reshape(-1), shifts, 0).view(input.shape)
    amounts = (shifts,) if isinstance(shifts, int) else tuple(shifts)
    along = (dims,) if isinstance(dims, int) else tuple(dims)
    if len(amounts) != len(along):
        raise RuntimeError(f"shifts and dimensions must align. shifts: {len(amounts)}, dims: {len(along)}")
    result = input.clone()
    for index in range(len(along)):
        size = input.size(along[index])
        moved = amounts[index] % size if size else 0
        if moved:
            kept, wrapped = result.split([size - moved, moved], along[index])
            result = _ops.tensor.cat(along[index], wrapped, kept)
    return result
