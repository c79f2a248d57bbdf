"""Products and powers."""
from .._creation import eye
from .._dtypes import float64
from .._forms import _store as _finish_
from .._support import _as, _check, _inexact
from .._tensor import Tensor
from ._factorisations import _check_square
from ._solvers import inv


def cross(input: Tensor, other: Tensor, *, dim: int = -1): return input.cross(other, dim)
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1): return (x.conj() * y).sum(dim)
def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1): return A.diagonal(offset, dim1, dim2)


def vander(x: Tensor, *, N: int | None = None):
    rows = x.view(1) if x.dim() == 0 else x
    count = rows.size(-1) if N is None else N
    _check(count > 1, "N must be greater than 1.")
    powers = rows.unsqueeze(-1).expand(rows.shape + (count - 1,)).cumprod(-1)
    return _ops.tensor.cat(-1, powers.new_ones(rows.shape + (1,)), powers)


def _identities(A): return eye(A.size(-1), dtype=A.dtype).expand(A.shape)


def matrix_power(input: Tensor, n: int):
    square = inv(input) if n < 0 else _check_square(input, "matrix_power")
    result, left = None, abs(n)
    while left:
        if left % 2:
            result = square if result is None else result @ square
        left //= 2
        square = square @ square if left else square
    return _identities(input).clone() if result is None else result.clone()


def matrix_exp(input: Tensor):
    """Taylor's series of a small part of each matrix, squared until it is whole again."""
    x = _inexact(_check_square(input, "matrix_exp"), "matrix_exp")
    wide = _as(x, _ops.dtype.promote(x.dtype, float64))
    halvings = (wide.abs().sum((-2, -1), True) * 2).log2().ceil().nan_to_num(0, 0, 0).clamp_min(0)
    part, result = wide / halvings.exp2(), _identities(wide)
    for term in range(14, 0, -1):
        result = _identities(wide) + part @ result / term
    for step in range(int(halvings.max()) if halvings.numel() and _ops.mode.has_elements() else 0):
        result = (result @ result).where(halvings > step, result)
    return _as(result, input.dtype)


def _chained(matrices, cuts, first, last):
    if first == last:
        return matrices[first]
    cut = cuts[first, last]
    return _ops.tensor.matmul(_chained(matrices, cuts, first, cut), _chained(matrices, cuts, cut + 1, last))


def multi_dot(tensors: tuple | list):
    """In the order that takes the fewest multiplications."""
    count = len(tensors)
    _check(count >= 2, "multi_dot(): expected at least 2 tensors")
    matrices = list(tensors)
    matrices[0] = tensors[0].unsqueeze(0) if tensors[0].dim() == 1 else tensors[0]
    matrices[-1] = tensors[-1].unsqueeze(1) if tensors[-1].dim() == 1 else tensors[-1]
    _check(all([each.dim() == 2 for each in matrices]), "multi_dot(): only the first and last tensors may be vectors")
    sizes = [each.size(0) for each in matrices] + [matrices[-1].size(1)]
    costs, cuts = {(at, at): 0 for at in range(count)}, {}
    for span in range(1, count):
        for first in range(count - span):
            last = first + span
            costs[first, last], cuts[first, last] = min([
                (costs[first, cut] + costs[cut + 1, last] + sizes[first] * sizes[cut + 1] * sizes[last + 1], cut)
                for cut in range(first, last)
            ])
    return _chained(matrices, cuts, 0, count - 1).view(tensors[0].shape[:-1] + tensors[-1].shape[1:])
