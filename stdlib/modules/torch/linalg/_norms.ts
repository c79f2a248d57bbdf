"""Norms of vectors and matrices."""
from .._dtypes import dtype
from .._forms import _store as _finish_
from .._statistics import _vector_norm
from .._support import Ints, _as, _check, _inexact, _ints
from .._tensor import Tensor
from .._views import _distinct_dims
from ._factorisations import _check_matrices, _check_square, svdvals
from ._solvers import inv_ex


def _converted(input, dtype):
    _inexact(input, "linalg.norm")
    _check(dtype is None or dtype.is_complex == input.is_complex() and _ops.dtype.promote(dtype, input.dtype) is dtype,
           "linalg.norm: dtype must be of the input's kind, and hold all its values")
    return _as(input, dtype)


def vector_norm(
    x: Tensor, ord: int | float = 2, dim: Ints | None = None, keepdim: bool = False, *, dtype: dtype | None = None,
):
    return _vector_norm(_converted(x, dtype), ord, dim, keepdim)


def matrix_norm(
    input: Tensor, ord: int | float | str = "fro", dim: tuple | list = (-2, -1), keepdim: bool = False, *,
    dtype: dtype | None = None,
):
    x = _converted(_check_matrices(input, "matrix_norm"), dtype)
    dims = _distinct_dims(x, dim)
    _check(len(dims) == 2, "linalg.matrix_norm: dim must name two dimensions")
    if ord not in ("fro", "nuc", 1, -1, 2, -2, 1e999, -1e999):
        raise RuntimeError(f"linalg.matrix_norm: the order {ord} is not supported")
    matrices = x.movedim(dims, (-2, -1))
    if isinstance(ord, str):
        result = _vector_norm(matrices, 2, (-2, -1), False) if ord == "fro" else svdvals(matrices).sum(-1)
    else:
        sizes = svdvals(matrices) if abs(ord) == 2 else _vector_norm(matrices, 1, -2 if abs(ord) == 1 else -1, False)
        result = sizes.amin(-1) if ord < 0 else sizes.amax(-1) if sizes.size(-1) else sizes.sum(-1)
    return result.view([1 if each in dims else x.size(each) for each in range(x.dim())]) if keepdim else result


def norm(
    input: Tensor, ord: int | float | str | None = None, dim: Ints | None = None, keepdim: bool = False, *,
    dtype: dtype | None = None,
):
    dims = tuple(range(input.dim())) if dim is None else _ints(dim)
    _check(dim is None and ord is None or len(dims) in (1, 2), "linalg.norm: this needs one dimension, or two")
    if ord is None:
        return vector_norm(input, 2, dim, keepdim, dtype=dtype)
    if isinstance(ord, str) or len(dims) == 2:
        return matrix_norm(input, ord, dims, keepdim, dtype=dtype)
    return vector_norm(input, ord, dims, keepdim, dtype=dtype)


def cond(input: Tensor, p: int | float | str | None = None):
    if _check_matrices(input, "cond").numel() == 0:
        return input.real.new_zeros(input.shape[:-2])
    if p is None or p == 2 or p == -2:
        values = svdvals(input)
        return values[..., -1] / values[..., 0] if p == -2 else values[..., 0] / values[..., -1]
    inverse, statuses = inv_ex(_check_square(input, "cond"))
    return (matrix_norm(input, p) * matrix_norm(inverse, p)).masked_fill(statuses > 0, 1e999)
