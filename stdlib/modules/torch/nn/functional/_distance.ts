"""How far apart, or how alike, vectors are."""
from ..._joining import broadcast_tensors as _broadcast_tensors
from ..._support import _as, _check, _common_type, _floating, _iota, _narrowed, _wide
from ..._tensor import Tensor


def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-08):
    dtype = _common_type(x1, x2)
    _check(dtype.is_floating_point, "cosine_similarity needs floating point tensors")
    _check(eps >= 0, "eps must not be negative")
    a, b = _broadcast_tensors(_as(x1, _wide(dtype)), _as(x2, _wide(dtype)))
    return _as((a / a.norm(2, dim, True).clamp_min(eps) * (b / b.norm(2, dim, True).clamp_min(eps))).sum(dim), dtype)


def pairwise_distance(x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-06, keepdim: bool = False):
    return (x1 - x2 + eps).norm(p, -1, keepdim)


def pdist(input: Tensor, p: float = 2.0):
    _check(input.dim() == 2 and p >= 0, "pdist needs a matrix, and an order that is not negative")
    x, rows = _floating(input, "pdist"), _iota(input.size(0), input)
    first, second = (rows.unsqueeze(1) < rows).nonzero(as_tuple=True)
    return _narrowed((x[first] - x[second]).norm(p if x.size(1) else 2.0, 1), input)
