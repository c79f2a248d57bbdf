"""The older spellings of `torch.linalg`. Each function is also a method of Tensor."""
from . import linalg as _linalg, return_types
from ._creation import eye
from ._forms import _store as _finish_
from ._tensor import Tensor


def det(input: Tensor): return _linalg.det(input)
def slogdet(input: Tensor): return return_types.slogdet(*_linalg.slogdet(input))
def inverse(input: Tensor): return _linalg.inv(input)
def pinverse(input: Tensor, rcond: float = 1e-15): return _linalg.pinv(input, rcond)
def cholesky(input: Tensor, upper: bool = False): return _linalg.cholesky(input, upper=upper)
def qr(input: Tensor, some: bool = True): return return_types.qr(*_linalg.qr(input, "reduced" if some else "complete"))
def matrix_power(input: Tensor, n: int): return _linalg.matrix_power(input, n)
def matrix_exp(input: Tensor): return _linalg.matrix_exp(input)


def logdet(input: Tensor):
    sign, magnitude = _linalg.slogdet(input)
    return sign.log() + magnitude


def svd(input: Tensor, some: bool = True, compute_uv: bool = True):
    u, values, vh = _linalg.svd(input, not some or not compute_uv)
    return return_types.svd(u, values, vh.mH) if compute_uv else return_types.svd(u * 0, values, vh * 0)


def cholesky_solve(input: Tensor, input2: Tensor, upper: bool = False):
    lower = input2.mH if upper else input2
    return _linalg.solve_triangular(lower.mH, _linalg.solve_triangular(lower, input, upper=False), upper=True)


def cholesky_inverse(input: Tensor, upper: bool = False):
    return cholesky_solve(eye(input.size(-1), dtype=input.dtype, device=input.device), input, upper)


def triangular_solve(
    input: Tensor, A: Tensor, upper: bool = True, transpose: bool = False, unitriangular: bool = False,
):
    solution = _linalg.solve_triangular(
        A.mT if transpose else A, input, upper=upper != transpose, unitriangular=unitriangular
    )
    return return_types.triangular_solve(solution, A.expand(solution.shape[:-2] + A.shape[-2:]).clone())
