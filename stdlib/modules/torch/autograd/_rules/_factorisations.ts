"""The rules of factorisations and solvers. Each has a gradient, or None, for each of its results."""
from ..._creation import eye
from ..._support import _check
from ..._tensor import Tensor
from ...linalg._factorisations import _permutation, eigh, svd
from ...linalg._solvers import inv, solve, solve_triangular
from ...nn.functional._padding import _pad_constant


def _tensor(value: Tensor): return value
def _or_zeros(g, out, at): return _tensor(out[at]).new_zeros(out[at].shape) if g[at] is None else _tensor(g[at])
def _identity(size, like): return eye(size, dtype=like.dtype, device=like.device)
def _is_diagonal(square): return _identity(square.size(-1), square) != 0
def _diagonal(square): return square.diagonal(0, -2, -1)
def _skew(square): return square - square.mH


def _gaps(values):
    """The differences between the values, with ones where each meets itself."""
    gaps = values.unsqueeze(-2) - values.unsqueeze(-1)
    return gaps.masked_fill(_is_diagonal(gaps), 1)


def of_solve_triangular(index, g, out, matrices, sides, upper, unit):
    of_sides = solve_triangular(matrices.mH, g, upper=not upper, unitriangular=unit)
    if index == 1:
        return of_sides
    whole = -of_sides @ out.mH
    return whole.triu(int(unit)) if upper else whole.tril(-int(unit))


def of_solve_lu(index, g, out, factors, swaps, sides):
    past_upper = solve_triangular(factors.mH, g, upper=False)
    past_lower = solve_triangular(factors.mH, past_upper, upper=True, unitriangular=True)
    if index == 2:
        return _permutation(swaps, factors) @ past_lower
    return -(past_upper @ out.mH).triu() - (past_lower @ (factors.triu() @ out).mH).tril(-1)


def of_lu(index, g, out, x):
    factors, slopes, least = _tensor(out[0]), _or_zeros(g, out, 0), min(x.size(-2), x.size(-1))
    lower = factors[..., :least].tril(-1) + eye(x.size(-2), least, dtype=x.dtype, device=x.device)
    upper = factors[..., :least, :].triu()
    of_lower, of_upper = slopes[..., :least].tril(-1), slopes[..., :least, :].triu()
    mixed = lower.mH @ of_lower - of_upper @ upper.mH
    square = factors[..., :least, :least].mH
    if x.size(-2) <= x.size(-1):
        part = solve_triangular(square, mixed.tril(-1), upper=False, left=False)
        wide = _pad_constant(part, x.dim() - 1, 0, x.size(-1) - least, 0) + of_upper
        whole = solve_triangular(square, wide, upper=True, unitriangular=True)
    else:
        part = solve_triangular(square, -mixed.triu(), upper=True, unitriangular=True)
        tall = _pad_constant(part, x.dim() - 2, 0, x.size(-2) - least, 0) + of_lower
        whole = solve_triangular(square, tall, upper=False, left=False)
    return _permutation(_tensor(out[1]), x) @ whole


def of_det(index, g, out, x):
    """As in PyTorch, a singular matrix gets zeros."""
    determinants = out[..., None, None]
    return g[..., None, None] * determinants.conj() * inv(x.where(determinants != 0, _identity(x.size(-1), x))).mH


def of_pinv(index, g, out, x):
    left, right = g.mH @ out @ out.mH, out.mH @ out @ g.mH
    return left - x @ out @ left + right - right @ out @ x - out.mH @ g @ out.mH


def of_cholesky(index, g, out, x):
    lower = _tensor(out[0]).tril()
    half = (lower.mH @ _or_zeros(g, out, 0)).tril()
    inner = solve_triangular(lower.mH, (half + half.tril(-1).mH) / 2, upper=True)
    return solve_triangular(lower, inner, upper=False, left=False)


def of_qr(index, g, out, x, complete):
    _check(not complete or x.size(-2) <= x.size(-1), "linalg.qr: a tall matrix's complete factors have no derivative")
    q, of_q = _tensor(out[0]), _or_zeros(g, out, 0)
    least = q.size(-1)
    r, of_r = _tensor(out[1])[..., :least, :].triu(), _or_zeros(g, out, 1)[..., :least, :].triu()
    mixed = of_r @ r.mH - q.mH @ of_q
    halves = 1 - _identity(least, q) / 2
    if x.size(-2) >= x.size(-1):
        return solve_triangular(r.mH, q @ ((mixed.triu() + mixed.triu().mH) * halves) + of_q, upper=False, left=False)
    part = solve_triangular(r[..., :least].mH, q @ (_skew(-mixed).tril() * halves), upper=False, left=False)
    return _pad_constant(part, x.dim() - 1, 0, x.size(-1) - least, 0) + q @ of_r


def of_svd(index, g, out, x, vectors):
    least, of_values = min(x.size(-2), x.size(-1)), _or_zeros(g, out, 1)
    if vectors == 0:
        left, _, right = svd(x, False)
        return (left * of_values.unsqueeze(-2)) @ right
    u, values, vh = _tensor(out[0])[..., :least], _tensor(out[1]), _tensor(out[2])[..., :least, :]
    if g[0] is None and g[2] is None:
        return (u * of_values.unsqueeze(-2)) @ vh
    of_u, of_vh = _or_zeros(g, out, 0)[..., :least], _or_zeros(g, out, 2)[..., :least, :]
    turns_u, turns_v = _skew(u.mH @ of_u), _skew(vh @ of_vh.mH)
    inner = (turns_u * values.unsqueeze(-2) + values.unsqueeze(-1) * turns_v) / _gaps(values * values)
    own = of_values + _diagonal(turns_u) / (2 * values) if x.is_complex() else of_values
    result = u @ (inner + own.diag_embed()) @ vh
    if x.size(-2) > least:
        scaled = of_u / values.unsqueeze(-2)
        return result + (scaled - u @ (u.mH @ scaled)) @ vh
    if x.size(-1) > least:
        scaled = of_vh / values.unsqueeze(-1)
        return result + u @ (scaled - scaled @ vh.mH @ vh)
    return result


def of_eigh(index, g, out, x, has_vectors):
    vectors = _tensor(out[1]) if has_vectors else eigh(x).eigenvectors
    inner = _or_zeros(g, out, 0).to(x.dtype).diag_embed()
    if g[1] is not None:
        inner = inner.where(_is_diagonal(inner), _skew(vectors.mH @ _tensor(g[1])) / (2 * _gaps(_tensor(out[0]))))
    return vectors @ inner @ vectors.mH


def of_eig(index, g, out, x):
    vectors, inner = _tensor(out[1]), _or_zeros(g, out, 0).diag_embed()
    if g[1] is not None:
        turns = vectors.mH @ _tensor(g[1])
        unscaled = turns - vectors.mH @ (vectors * _diagonal(turns).real.unsqueeze(-2))
        inner = inner.where(_is_diagonal(inner), unscaled / _gaps(_tensor(out[0])).conj())
    return solve(vectors.mH, inner @ vectors.mH)
