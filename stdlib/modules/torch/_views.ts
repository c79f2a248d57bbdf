"""Operators on shapes, which share their input's elements where they can. Each is also a method of Tensor."""
from ._devices import _order, memory_format
from ._dtypes import bool as _bool
from ._support import Ints, _UNTRACKED, _check, _ints, _product, _sizes, _wrap
from ._tensor import Tensor

_in_place_ = ("as_strided", "squeeze", "swapaxes", "swapdims", "t", "transpose", "unsqueeze")


def _update_(target, view, operand=None):
    _ops.tape.adopt_view(target, view)
    return target


def numel(input: Tensor): return _ops.tensor.count(input)
def is_floating_point(input: Tensor): return input.dtype.is_floating_point
def is_signed(input: Tensor): return input.dtype.is_signed
def is_nonzero(input: Tensor): return bool(input)
def is_same_size(input: Tensor, other: Tensor): return input.shape == other.shape
def select(input: Tensor, dim: int, index: int): return _ops.tensor.select(input, dim, index)
def unsqueeze(input: Tensor, dim: int): return _ops.tensor.unsqueeze(input, dim)
def broadcast_to(input: Tensor, size: tuple | list): return input.expand(size)
def ravel(input: Tensor): return input.contiguous().view(-1)
def unbind(input: Tensor, dim: int = 0): return tuple([input.select(dim, index) for index in range(input.size(dim))])


def detach(input: Tensor):
    return _ops.tensor.restride(input, _ops.tensor.sizes(input), _ops.tensor.strides(input), _UNTRACKED, 0)


def clone(input: Tensor, *, memory_format: memory_format | None = None):
    return _ops.tensor.convert(input, input.dtype, _ops.tensor.sizes(input), _order(input, memory_format))


def permute(input: Tensor, *order, dims: tuple | list | None = None):
    return _ops.tensor.permute(input, _sizes(order) if dims is None else tuple(dims))


def reshape(input: Tensor, *sizes, shape: tuple | list | None = None):
    wanted = _sizes(sizes) if shape is None else tuple(shape)
    result = _ops.tensor.try_view(input, wanted)
    return input.contiguous().view(wanted) if result is None else result


def as_strided(input: Tensor, size: tuple | list, stride: tuple | list, storage_offset: int | None = None):
    offset = _ops.tensor.offset(input) if storage_offset is None else storage_offset
    return _ops.tensor.view_storage(input, tuple(size), tuple(stride), offset)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1):
    first, last = _wrap(start_dim, input), _wrap(end_dim, input)
    _check(first <= last, "flatten() has invalid args: start_dim cannot come after end_dim")
    if first == last and input.dim() > 0:
        return input
    sizes = _ops.tensor.sizes(input)
    return input.reshape(sizes[:first] + (_product(sizes[first:last + 1]),) + sizes[last + 1:])


def unflatten(input: Tensor, dim: int, sizes: tuple | list):
    _check(len(sizes) > 0, "unflatten: sizes must be non-empty")
    old = _ops.tensor.sizes(input)
    size, known = input.size(dim), _product([each for each in sizes if each != -1])
    parts = tuple([size // known if each == -1 and known else each for each in sizes])
    if _product(parts) != size or -1 in parts or list(sizes).count(-1) > 1:
        raise RuntimeError(f"unflatten: sizes {list(sizes)} don't multiply up to the size of dim {dim} ({size})")
    at = _wrap(dim, input)
    return input.view(old[:at] + parts + old[at + 1:])


def transpose(input: Tensor, dim0: int, dim1: int):
    a, b = _wrap(dim0, input), _wrap(dim1, input)
    return _ops.tensor.permute(input, tuple([b if dim == a else a if dim == b else dim for dim in range(input.dim())]))


def swapaxes(input: Tensor, axis0: int, axis1: int): return transpose(input, axis0, axis1)


def t(input: Tensor):
    if input.dim() > 2:
        raise RuntimeError(f"t() expects a tensor with <= 2 dimensions, but self is {input.dim()}D")
    return _ops.tensor.permute(input, (1, 0)) if input.dim() == 2 else input.view(input.shape)


def _distinct_dims(input, dim):
    dims = [_wrap(each, input) for each in _ints(dim)]
    for each in dims:
        if dims.count(each) > 1:
            raise RuntimeError(f"dim {each} appears multiple times in the list of dims")
    return dims


def movedim(input: Tensor, source: Ints, destination: Ints):
    _check(len(_ints(source)) == len(_ints(destination)), "movedim: source and destination must have as many dims")
    moved, places = _distinct_dims(input, source), _distinct_dims(input, destination)
    others = [dim for dim in range(input.dim() - 1, -1, -1) if dim not in moved]
    return input.permute([moved[places.index(dim)] if dim in places else others.pop() for dim in range(input.dim())])


def squeeze(input: Tensor, *named, dim: Ints | None = None):
    every = dim is None and not named
    dims = list(range(input.dim())) if every else _distinct_dims(input, _sizes(named) if dim is None else dim)
    result = input
    for each in range(input.dim() - 1, -1, -1):
        if input.size(each) == 1 and each in dims:
            result = _ops.tensor.select(result, each, 0)
    return input.view(input.shape) if result is input else result


def narrow(input: Tensor, dim: int, start: Tensor | int, length: int):
    if isinstance(start, Tensor):
        is_integer = not (start.is_floating_point() or start.is_complex() or start.dtype is _bool)
        _check(start.dim() == 0 and is_integer, "start must be an 0-dim integral Tensor.")
        return narrow(input, dim, int(start), length)
    _check(input.dim() > 0, "narrow() cannot be applied to a 0-dim tensor.")
    _check(length >= 0, "narrow(): length must be non-negative.")
    size = input.size(dim)
    if not -size <= start <= size:
        raise IndexError(f"start out of range (expected to be in range of [{-size}, {size}], but got {start})")
    first = start + size if start < 0 else start
    if first + length > size:
        raise RuntimeError(f"start ({first}) + length ({length}) exceeds dimension size ({size}).")
    return _ops.tensor.slice(input, dim, first, first + length, 1)


def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1):
    rows, columns = _wrap(dim1, input), _wrap(dim2, input)
    _check(rows != columns, "diagonal dimensions cannot be identical")
    return _ops.tensor.diagonal(input.movedim((rows, columns), (-2, -1))[..., max(-offset, 0):, max(offset, 0):])


def split_with_sizes(input: Tensor, split_sizes: tuple | list, dim: int = 0):
    _check(input.dim() > 0, "split expects at least a 1-dimensional tensor")
    parts = []
    start = 0
    for length in split_sizes:
        parts.append(input.narrow(dim, start, length))
        start += parts[-1].size(dim)
    if start != input.size(dim):
        raise RuntimeError(f"split_sizes must sum exactly to {input.size(dim)}, but they are {list(split_sizes)}")
    return tuple(parts)


def split(tensor: Tensor, split_size: Ints | None = None, dim: int = 0, *, split_size_or_sections: Ints | None = None):
    given = split_size_or_sections if split_size is None else split_size
    if not isinstance(given, int):
        return split_with_sizes(tensor, given, dim)
    _check(tensor.dim() > 0, "split expects at least a 1-dimensional tensor")
    size = tensor.size(dim)
    _check(given > 0 or given == size == 0, "split expects a positive split_size")
    starts = range(0, size, given) if size else range(1)
    return tuple([_ops.tensor.slice(tensor, dim, start, start + given, 1) for start in starts])


def chunk(input: Tensor, chunks: int, dim: int = 0):
    _check(input.dim() > 0, "chunk expects at least a 1-dimensional tensor")
    _check(chunks > 0, "chunk expects `chunks` to be greater than 0")
    size = input.size(dim)
    return input.split((size + chunks - 1) // chunks, dim) if size else input.split([0] * chunks, dim)


def tensor_split(input: Tensor, indices_or_sections: Tensor | Ints, dim: int = 0):
    _check(input.dim() > 0, "tensor_split expected at least a 1-dimensional tensor")
    given = indices_or_sections.tolist() if isinstance(indices_or_sections, Tensor) else indices_or_sections
    size = input.size(dim)
    if isinstance(given, int):
        _check(given > 0, "number of sections must be larger than 0")
        cuts = [index * (size // given) + min(index, size % given) for index in range(given + 1)]
    else:
        cuts = [0, *given, size]
    return tuple([_ops.tensor.slice(input, dim, cuts[index], cuts[index + 1], 1) for index in range(len(cuts) - 1)])


def _split_evenly(input, sections, dim, least_rank):
    _check(input.dim() >= least_rank, "the tensor has too few dimensions to be split this way")
    _check(not isinstance(sections, int) or sections and input.size(dim) % sections == 0, "the sections must be equal")
    return tensor_split(input, sections, dim)


def vsplit(input: Tensor, sections: Ints): return _split_evenly(input, sections, 0, 2)
def hsplit(input: Tensor, sections: Ints): return _split_evenly(input, sections, 0 if input.dim() == 1 else 1, 1)
def dsplit(input: Tensor, sections: Ints): return _split_evenly(input, sections, 2, 3)


moveaxis = movedim
swapdims = transpose
