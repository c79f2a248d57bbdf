"""Matrix products. Each is also a method of Tensor."""
from ._forms import _store as _finish_
from ._tensor import Tensor


def matmul(input: Tensor, other: Tensor):
    if other.dim() == 1:
        return matmul(input, other.unsqueeze(1)).select(-1, 0)
    if input.dim() == 1:
        return matmul(input.unsqueeze(0), other).select(-2, 0)
    if input.dim() > 2 and other.dim() == 2 and input.is_contiguous():
        # One tall product is quicker than many short ones.
        return _ops.tensor.matmul(input.flatten(0, -2), other).view(input.shape[:-1] + (other.size(1),))
    return _ops.tensor.matmul(input, other)


def _with_rank(input, rank, name):
    if input.dim() != rank:
        raise RuntimeError(f"{name}: expected a {rank}D tensor, but got {input.dim()}D")
    return input


def mm(input: Tensor, mat2: Tensor): return _with_rank(input, 2, "mm") @ _with_rank(mat2, 2, "mm")
def mv(input: Tensor, vec: Tensor): return _with_rank(input, 2, "mv") @ _with_rank(vec, 1, "mv")
def dot(input: Tensor, tensor: Tensor): return _with_rank(input, 1, "dot") @ _with_rank(tensor, 1, "dot")
def outer(input: Tensor, vec2: Tensor): return _with_rank(input, 1, "outer")[:, None] * _with_rank(vec2, 1, "outer")


def bmm(input: Tensor, mat2: Tensor):
    if _with_rank(input, 3, "bmm").size(0) != _with_rank(mat2, 3, "bmm").size(0):
        raise RuntimeError("bmm: the batch sizes must be equal")
    return input @ mat2
