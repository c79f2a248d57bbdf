"""The rules of reductions and scans."""


def of_sum(index, g, out, x, dims): return g


def of_amax(index, g, out, x, dims):
    """Equal extremes share the gradient."""
    chosen = (x == out) | x.isnan()
    return (g / _ops.tensor.sum(chosen, dims)).where(chosen, 0)


def _products_before(rows):
    return _ops.tensor.cat(-1, rows.new_ones(rows.shape[:-1] + (1,)), rows[..., :-1].cumprod(-1))


def of_prod(index, g, out, x, dims):
    """The product of all the others, which needs no division by an element that may be zero."""
    if x.dim() == 0 or x.numel() == 0 or not dims:
        return g
    ends = tuple(range(-len(dims), 0))
    moved = x.movedim(dims, ends)
    rows = moved.flatten(-len(dims))
    others = _products_before(rows) * _products_before(rows.flip(-1)).flip(-1)
    return g * others.reshape(moved.shape).movedim(ends, dims).conj()


def of_cumsum(index, g, out, x, dim): return g.flip(dim).cumsum(dim).flip(dim) if g.dim() else g


def of_scan(index, g, out, x, dim, reduction):
    if reduction == "sum" or x.dim() == 0:
        return of_cumsum(index, g, out, x, dim)
    if reduction != "prod":
        raise NotImplementedError(f"the derivative for a running '{reduction}' is not implemented")
    # Past the first zero no element matters.
    zeros = (x == 0).cumsum(dim)
    is_first = (zeros == 1) & (x == 0)
    mended = x.masked_fill(is_first, 1).cumprod(dim)
    before = of_cumsum(index, g * out.conj(), out, x, dim) / x.masked_fill(zeros > 0, 1).conj()
    return of_cumsum(index, g * mended.conj(), out, x, dim).where(is_first, before.masked_fill(zeros > 0, 0))


of_amin = of_amax
