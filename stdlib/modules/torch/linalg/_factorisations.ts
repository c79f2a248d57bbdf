"""Factorisations, and what follows directly from one."""
from .. import return_types
from .._forms import _store as _finish_
from .._support import _as, _check, _iota, _with_rule
from .._tensor import Tensor

# In the order of rt::Vectors.
_NO_VECTORS = 0
_REDUCED = 1
_ALL = 2


class LinAlgError(RuntimeError):
    pass


def _require_success(statuses, name, problem):
    if _ops.mode.has_elements() and statuses.any():
        place = f" (Batch element {int(statuses.view(-1).nonzero()[0])}):" if statuses.dim() else ""
        raise LinAlgError(f"linalg.{name}:{place} {problem}")


def _check_matrices(A, name):
    if A.dim() < 2:
        raise RuntimeError(f"linalg.{name}: the input must have at least 2 dimensions")
    return A


def _check_square(A, name):
    if _check_matrices(A, name).size(-1) != A.size(-2):
        raise RuntimeError(f"linalg.{name}: the matrices must be square, but they are {A.size(-2)} by {A.size(-1)}")
    return A


def cholesky_ex(input: Tensor, *, upper: bool = False, check_errors: bool = False):
    factors, statuses = _ops.tensor.cholesky(_check_square(input, "cholesky").mH if upper else input)
    if check_errors:
        _require_success(
            statuses, "cholesky", "The factorization could not be completed because the input is not positive-definite."
        )
    return return_types.linalg_cholesky_ex(factors.tril().mH if upper else factors.tril(), statuses)


def cholesky(input: Tensor, *, upper: bool = False): return cholesky_ex(input, upper=upper, check_errors=True).L


def qr(A: Tensor, mode: str = "reduced"):
    _check(mode in ("reduced", "complete", "r"), "linalg.qr: the mode must be 'reduced', 'complete' or 'r'")
    q, r = _ops.tensor.qr(A, mode == "complete")
    return return_types.linalg_qr(A.new_empty(0) if mode == "r" else q, r[..., :q.size(-1), :].triu())


def _singular(A, wanted):
    u, values, vh, statuses = _ops.tensor.svd(A, wanted)
    _require_success(statuses, "svd", "The algorithm failed to converge: the input is ill-conditioned or not finite.")
    return return_types.linalg_svd(u, values, vh)


def svd(A: Tensor, full_matrices: bool = True, *, driver: str | None = None):
    return _singular(A, _ALL if full_matrices else _REDUCED)


def svdvals(A: Tensor, *, driver: str | None = None): return _singular(A, _NO_VECTORS).S


def _hermitian(A, UPLO, has_vectors):
    _check(UPLO.upper() in ("L", "U"), "Expected UPLO argument to be 'L' or 'U'")
    values, vectors, statuses = _ops.tensor.eigh(_check_square(A, "eigh").mH if UPLO.upper() == "U" else A, has_vectors)
    _require_success(statuses, "eigh", "The algorithm failed to converge because the input is ill-conditioned.")
    return return_types.linalg_eigh(values, vectors)


def eigh(input: Tensor, UPLO: str = "L"): return _hermitian(input, UPLO, True)
def eigvalsh(input: Tensor, UPLO: str = "L"): return _hermitian(input, UPLO, False).eigenvalues
def eigvals(input: Tensor): return eig(input).eigenvalues


def eig(input: Tensor):
    values, vectors, statuses = _ops.tensor.eig(input)
    _require_success(statuses, "eig", "The algorithm failed to converge: the input is ill-conditioned or not finite.")
    return return_types.linalg_eig(values, vectors)


def lu_factor(A: Tensor, *, pivot: bool = True):
    factors, swaps, _ = lu_factor_ex(A, pivot=pivot, check_errors=True)
    return return_types.linalg_lu_factor(factors, swaps)


def lu_factor_ex(A: Tensor, *, pivot: bool = True, check_errors: bool = False):
    _check(pivot, "linalg.lu_factor: LU without pivoting is not implemented on the CPU")
    factors, swaps, statuses = _ops.tensor.lu(A)
    if check_errors:
        _require_success(statuses, "lu_factor", "The factor U is singular.")
    return return_types.linalg_lu_factor_ex(factors, swaps, statuses)


def _permutation(swaps, A):
    rows = _iota(A.size(-2), A)
    places = rows.expand(A.shape[:-1])
    for row in range(swaps.size(-1)):
        other = swaps[..., row:row + 1].long() - 1
        places = other.where(places == row, places.masked_fill(places == other, row))
    return _as(places.unsqueeze(-1) == rows, A.dtype)


def lu(A: Tensor, *, pivot: bool = True):
    _check(pivot, "linalg.lu: LU without pivoting is not implemented on the CPU")
    factors, swaps, _ = _ops.tensor.lu(A)
    rows, least = _iota(A.size(-2), A), swaps.size(-1)
    lower = factors[..., :least].tril(-1) + (rows.unsqueeze(1) == rows[:least])
    return return_types.linalg_lu(_permutation(swaps, A), lower, factors[..., :least, :].triu())


def _pivots(A, name):
    """The diagonal of U, and the sign of the permutation."""
    factors, swaps, _ = _ops.tensor.lu(_check_square(A, name))
    return factors.diagonal(0, -2, -1), 1 - (swaps != _iota(A.size(-1), A) + 1).sum(-1) % 2 * 2


def det(A: Tensor):
    diagonal, sign = _pivots(A, "det")
    return _with_rule("det", diagonal.prod(-1) * sign, A)


def slogdet(A: Tensor):
    diagonal, sign = _pivots(A, "slogdet")
    return return_types.linalg_slogdet(diagonal.sgn().prod(-1) * sign, diagonal.abs().log().sum(-1))
