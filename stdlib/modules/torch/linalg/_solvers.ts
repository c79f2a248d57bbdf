"""Inverses, and solutions of linear systems."""
from .. import return_types
from .._creation import eye
from .._dtypes import finfo
from .._forms import _store as _finish_
from .._support import _check, _with_rule
from .._tensor import Tensor
from ._factorisations import _check_matrices, _check_square, _require_success, eigh, eigvalsh, svd, svdvals


def _in_one_batch(A, B):
    _check(B.dim() >= 2, "the right-hand side must have at least 2 dimensions")
    batch = _ops.tensor.broadcast(A.shape[:-2], B.shape[:-2])
    return A.expand(batch + A.shape[-2:]), B.expand(batch + B.shape[-2:])


def _solve_factored(factors, swaps, B):
    matrices, sides = _in_one_batch(factors, B)
    return _ops.tensor.solve_lu(matrices, swaps, sides)


def _are_vectors(A, B): return B.dim() == 1 or B.shape == A.shape[:-1]


def solve_ex(A: Tensor, B: Tensor, *, left: bool = True, check_errors: bool = False):
    are_vectors = _are_vectors(_check_square(A, "solve"), B)
    _check(left or not are_vectors, "linalg.solve: vectors cannot be solved for with left=False")
    factors, swaps, statuses = _ops.tensor.lu(A if left else A.mT)
    solution = _solve_factored(factors, swaps, B.unsqueeze(-1) if are_vectors else B if left else B.mT)
    if check_errors:
        _require_success(statuses, "solve", "The solver failed because the input matrix is singular.")
    return return_types.linalg_solve_ex(
        solution.select(-1, 0) if are_vectors else solution if left else solution.mT, statuses
    )


def solve(A: Tensor, B: Tensor, *, left: bool = True): return solve_ex(A, B, left=left, check_errors=True).result


def inv_ex(A: Tensor, *, check_errors: bool = False):
    factors, swaps, statuses = _ops.tensor.lu(_check_square(A, "inv"))
    if check_errors:
        _require_success(statuses, "inv", "The inversion could not be completed because the input matrix is singular.")
    return return_types.linalg_inv_ex(_solve_factored(factors, swaps, eye(A.size(-1), dtype=A.dtype, device=A.device)), statuses)


def inv(A: Tensor): return inv_ex(A, check_errors=True).inverse


def lu_solve(LU: Tensor, pivots: Tensor, B: Tensor, *, left: bool = True, adjoint: bool = False):
    if left and not adjoint:
        return _solve_factored(_check_square(LU, "lu_solve"), pivots, B)
    inverse = lu_solve(LU, pivots, eye(LU.size(-1), dtype=LU.dtype, device=LU.device))
    inverse = inverse.mH if adjoint else inverse
    return inverse @ B if left else B @ inverse


def solve_triangular(input: Tensor, B: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False):
    if not left:
        return solve_triangular(input.mT, B.mT, upper=not upper, unitriangular=unitriangular).mT
    matrices, sides = _in_one_batch(_check_square(input, "solve_triangular"), B)
    return _ops.tensor.solve_triangular(matrices, sides, upper, unitriangular)


def _counts(magnitudes, A, atol, rtol):
    """Which singular values are too large to be rounding errors."""
    if magnitudes.size(-1) == 0:
        return magnitudes > 0
    usual = finfo(A.dtype).eps * max(A.size(-2), A.size(-1))
    absolute = _per_matrix(0.0 if atol is None else atol, magnitudes)
    relative = (absolute <= 0) * absolute.new_full((), usual) if rtol is None else _per_matrix(rtol, magnitudes)
    return magnitudes > absolute.maximum(relative * magnitudes.amax(-1, True))


def _per_matrix(tolerance, like):
    return tolerance.unsqueeze(-1) if isinstance(tolerance, Tensor) else like.new_full((1,), tolerance)


def pinv(
    input: Tensor, rcond: Tensor | float | None = None, hermitian: bool = False, *, atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
):
    if hermitian:
        values, left = eigh(input)
        right = left
    else:
        left, values, vh = svd(input, False)
        right = vh.mH
    kept = _counts(values.abs(), input, atol, rcond if rtol is None else rtol)
    inverse = (right * values.reciprocal().where(kept, 0).unsqueeze(-2)).to(input.dtype) @ left.mH
    return _with_rule("pinv", inverse, input)


def matrix_rank(
    input: Tensor, tol: Tensor | float | None = None, hermitian: bool = False, *, atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
):
    magnitudes = eigvalsh(input).abs() if hermitian else svdvals(input)
    return _counts(magnitudes, input, tol if atol is None else atol, rtol if tol is None else 0.0).sum(-1)


def lstsq(input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None):
    method = "gelsy" if driver is None else driver.lower()
    _check(method in ("gels", "gelsy", "gelsd", "gelss"), "the driver must be one of gels, gelsy, gelsd and gelss")
    _check(
        0 <= _check_matrices(input, "lstsq").dim() - b.dim() <= 1,
        "linalg.lstsq: the operands' ranks do not suit each other",
    )
    are_vectors = _are_vectors(input, b)
    A, B = _in_one_batch(input, b.unsqueeze(-1) if are_vectors else b)
    solution, rank, nothing = pinv(A, rcond) @ B, matrix_rank(A, rtol=rcond), A.real.new_empty(0)
    has_residuals = (
        method != "gelsy" and A.size(-2) > A.size(-1) and _ops.mode.has_elements() and bool((rank == A.size(-1)).all())
    )
    return return_types.linalg_lstsq(
        solution.select(-1, 0) if are_vectors else solution,
        (A @ solution - B).abs().square().sum(-2) if has_residuals else nothing,
        rank.new_empty(0) if method == "gels" else rank,
        svdvals(A) if method in ("gelsd", "gelss") else nothing,
    )
