"""Products of vectors and matrices. Each function is also a method of Tensor."""
from ._dtypes import bool as _bool
from ._forms import _store as _finish_, _update as _update_
from ._support import Number, _as, _check, _is_inexact, _narrowed, _widened, _wrap
from ._tensor import Tensor

_in_place_ = ("addmm", "addmv", "addr", "baddbmm")


def matmul(input: Tensor, other: Tensor):
    _check(input.dim() > 0 and other.dim() > 0, "both arguments to matmul need to be at least 1D")
    if other.dim() == 1:
        return matmul(input, other.unsqueeze(1)).select(-1, 0)
    if input.dim() == 1:
        return _ops.tensor.matmul(input.unsqueeze(0), other).select(-2, 0)
    return _ops.tensor.matmul(input, other)


def _with_rank(input, rank, name):
    if input.dim() != rank:
        raise RuntimeError(f"{name}: expected a {rank}D tensor, but got {input.dim()}D")
    return input


def mm(input: Tensor, mat2: Tensor): return _with_rank(input, 2, "mm") @ _with_rank(mat2, 2, "mm")
def mv(input: Tensor, vec: Tensor): return _with_rank(input, 2, "mv") @ _with_rank(vec, 1, "mv")
def dot(input: Tensor, tensor: Tensor): return _with_rank(input, 1, "dot") @ _with_rank(tensor, 1, "dot")
def vdot(input: Tensor, other: Tensor): return dot(input.conj(), other)
def outer(input: Tensor, vec2: Tensor): return _with_rank(input, 1, "outer")[:, None] * _with_rank(vec2, 1, "outer")


def _check_batches(left, right, name):
    if _with_rank(left, 3, name).size(0) != _with_rank(right, 3, name).size(0):
        raise RuntimeError(f"{name}: the batch sizes {left.size(0)} and {right.size(0)} differ")


def bmm(input: Tensor, mat2: Tensor):
    _check_batches(input, mat2, "bmm")
    return input @ mat2


def _check_types(name, first, *others):
    for other in others:
        if other.dtype is not first.dtype:
            raise RuntimeError(f"{name}: the operands must have one dtype, but got {first.dtype} and {other.dtype}")


def _scaled(input, factor):
    if factor is None:
        return input
    return input * (factor if _is_inexact(input) else bool(factor) if input.dtype is _bool else int(factor.real))


def _accumulate(input, product, beta, alpha):
    """`beta * input + alpha * product`. Where `beta` is 0 the input is not read, so its NaNs do not spread."""
    addend = _widened(input).expand(product.shape)
    total = _scaled(product, alpha) if beta == 0 else _scaled(product, alpha) + _scaled(addend, beta)
    return _narrowed(total, input)


def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number | None = None, alpha: Number | None = None):
    _check_types("addmm", input, mat1, mat2)
    return _accumulate(input, mm(_widened(mat1), _widened(mat2)), beta, alpha)


def addmv(input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number | None = None, alpha: Number | None = None):
    _check_types("addmv", input, mat, vec)
    return _accumulate(input, mv(_widened(mat), _widened(vec)), beta, alpha)


def baddbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number | None = None, alpha: Number | None = None):
    _check_types("baddbmm", input, batch1, batch2)
    return _accumulate(input, bmm(_widened(batch1), _widened(batch2)), beta, alpha)


def addbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number | None = None, alpha: Number | None = None):
    _check_types(input, batch1, batch2)
    _check_batches(batch1, batch2, "addbmm")
    _check(batch1.size(2) == batch2.size(1), "addbmm: the matrices cannot be multiplied")
    return _accumulate(input, _widened(batch1).transpose(0, 1).flatten(1) @ _widened(batch2).flatten(0, 1), beta, alpha)


def addbmm_(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number | None = None, alpha: Number | None = None):
    """PyTorch resizes an input that broadcasts."""
    result = addbmm(input, batch1, batch2, beta=beta, alpha=alpha)
    return input.resize_(result.shape).copy_(result)


def addr(input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number | None = None, alpha: Number | None = None):
    common = _ops.dtype.promote(input.dtype, _ops.dtype.promote(vec1.dtype, vec2.dtype))
    for factor in (beta, alpha):
        _check(common is _bool or not isinstance(factor, bool), "addr: only a boolean result takes a boolean factor")
        _check(common.is_floating_point or common.is_complex or not isinstance(factor, (float, complex)),
               "addr: an integer result takes only integer factors")
    product = outer(_widened(_as(vec1, common)), _widened(_as(vec2, common)))
    return _accumulate(_as(input, common), product, beta, alpha)


def inner(input: Tensor, other: Tensor):
    if input.dim() == 0 or other.dim() == 0:
        return input * other
    rows = other.unsqueeze(0).flatten(0, -2)
    return (input @ rows.t()).view(input.shape[:-1] + other.shape[:-1])


def kron(input: Tensor, other: Tensor):
    rank = max(input.dim(), other.dim())
    coarse, fine = (1,) * (rank - input.dim()) + input.shape, (1,) * (rank - other.dim()) + other.shape
    blocks = input.reshape([each for size in coarse for each in (size, 1)])
    product = blocks * other.reshape([each for size in fine for each in (1, size)])
    return product.reshape([coarse[dim] * fine[dim] for dim in range(rank)])


def cross(input: Tensor, other: Tensor, dim: int | None = None):
    if dim is None:
        _check(3 in input.shape, "cross: no dimension has the size 3")
        return cross(input, other, input.shape.index(3))
    _check_types("cross", input, other)
    _check(input.dim() == other.dim(), "cross: the inputs must have the same number of dimensions")
    _check(input.size(dim) == 3 and other.size(dim) == 3, "cross: the vectors must have the length 3")
    a, b = _widened(input).split(1, dim), _widened(other).split(1, dim)
    parts = (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
    return _narrowed(_ops.tensor.cat(_wrap(dim, input), *parts), input).contiguous()


ger = outer
