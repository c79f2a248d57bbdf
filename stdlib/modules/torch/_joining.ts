"""Functions of several tensors, which are not methods of any of them."""
from ._forms import _store as _finish_, _store_exactly
from ._size import Size
from ._support import Number, _along, _check, _common_type, _ints, _iota, _is_inexact, _operand, _product, _sizes
from ._tensor import Tensor


def is_tensor(obj, /): return isinstance(obj, Tensor)
def result_type(tensor1: Tensor | Number, tensor2: Tensor | Number): return _common_type(tensor1, tensor2)


def cat(tensors: tuple | list, dim: int = 0, *, out: Tensor | None = None):
    result = _ops.tensor.cat(dim, tuple(tensors))
    return result if out is None else _store_exactly(_finish_(result, out=out.new_empty(0)), out, *tensors)


def where(condition: Tensor, input: Tensor | Number | None = None, other: Tensor | Number | None = None):
    if input is None or other is None:
        return condition.nonzero(as_tuple=True)
    return _ops.tensor.where(condition, _operand(input, other), _operand(other, input))


def _each(tensors):
    _check(len(tensors) > 0, "stack expects a non-empty TensorList")
    return [_tensor(each) for each in tensors]


def _tensor(each: Tensor): return each


def stack(tensors: tuple | list, dim: int = 0):
    parts = _each(tensors)
    for part in parts:
        if _ops.tensor.sizes(part) != _ops.tensor.sizes(parts[0]):
            raise RuntimeError(
                f"stack expects tensors of equal size, but got {list(parts[0].shape)} and {list(part.shape)}"
            )
    return cat([part.unsqueeze(dim) for part in parts], dim)


def _raised(input, rank):
    if input.dim() >= rank:
        return input
    return _raised(input.unsqueeze(-1 if input.dim() == 2 else 0), rank)


def _at_least(tensors, rank):
    if len(tensors) == 1:
        only = tensors[0]
        if isinstance(only, Tensor):
            return _raised(only, rank)
    return tuple([_raised(each, rank) for each in _sizes(tensors)])


def atleast_1d(*tensors): return _at_least(tensors, 1)
def atleast_2d(*tensors): return _at_least(tensors, 2)
def atleast_3d(*tensors): return _at_least(tensors, 3)
def vstack(tensors: tuple | list): return cat([_raised(each, 2) for each in _each(tensors)], 0)
def dstack(tensors: tuple | list): return cat([_raised(each, 3) for each in _each(tensors)], 2)


def column_stack(tensors: tuple | list):
    return cat([each.reshape(-1, 1) if each.dim() < 2 else each for each in _each(tensors)], 1)


def hstack(tensors: tuple | list):
    parts = [_raised(each, 1) for each in _each(tensors)]
    return cat(parts, 0 if parts[0].dim() == 1 else 1)


def broadcast_shapes(*shapes):
    sizes = _ops.tensor.broadcast((), ())
    for shape in shapes:
        sizes = _ops.tensor.broadcast(sizes, _ints(shape))
    return Size(sizes)


def broadcast_tensors(*tensors):
    sizes = broadcast_shapes(*[each.shape for each in tensors])
    return tuple([each.expand(sizes) for each in tensors])


def meshgrid(*tensors, indexing: str | None = None):
    vectors = _each(_sizes(tensors))
    _check(indexing is None or indexing in ("ij", "xy"), "torch.meshgrid: indexing must be one of 'xy' or 'ij'")
    for vector in vectors:
        _check(vector.dim() <= 1, "torch.meshgrid: Expected 0D or 1D tensor in the tensor list")
        _check(vector.dtype is vectors[0].dtype, "meshgrid expects all tensors to have the same dtype")
    swaps = indexing == "xy" and len(vectors) > 1
    dims = [1 - index if swaps and index < 2 else index for index in range(len(vectors))]
    sizes = [vectors[dim].numel() for dim in dims]
    return tuple([_along(vectors[index].view(-1), dims[index], len(dims)).expand(sizes) for index in range(len(dims))])


def cartesian_prod(*tensors):
    return tensors[0] if len(tensors) == 1 else stack([grid.flatten() for grid in meshgrid(tensors, indexing="ij")], 1)


def combinations(input: Tensor, r: int = 2, with_replacement: bool = False):
    _check(input.dim() == 1 and r >= 0, "combinations() needs a vector, and a count that is not negative")
    if r == 0:
        return input.new_zeros(0)
    places = _iota(input.size(0), input)
    chosen = places.unsqueeze(1)
    for _ in range(r - 1):
        rows, columns = (places >= chosen[:, -1:] + int(not with_replacement)).nonzero().unbind(1)
        chosen = cat([chosen[rows], columns.unsqueeze(1)], 1)
    return input[chosen]


def block_diag(*tensors):
    blocks = [_raised(each, 2) for each in tensors]
    width = sum([block.size(1) for block in blocks])
    rows = []
    start = 0
    for block in blocks:
        end = start + block.size(1)
        rows.append(cat([block.new_zeros(block.size(0), start), block, block.new_zeros(block.size(0), width - end)], 1))
        start = end
    return cat(rows)


def unravel_index(indices: Tensor, shape: int | tuple | list):
    sizes = _ints(shape)
    if _is_inexact(indices):
        raise TypeError(f"expected 'indices' to be an integer tensor, but it has the dtype {indices.dtype}")
    return tuple([indices.long() // _product(sizes[dim + 1:]) % sizes[dim] for dim in range(len(sizes))])


concat = concatenate = cat
row_stack = vstack
