"""Integrals and derivatives of sampled functions."""
from ._dtypes import uint8
from ._support import Ints, _along, _check, _floated, _ints, _narrowed
from ._tensor import Tensor
from ._views import _distinct_dims


def _part(input, dim, start, stop): return _ops.tensor.slice(input, dim, start, stop, None)


def _trapezoids(y, x, dx, dim):
    """Twice the area under each interval."""
    sums = _part(y, dim, 1, None) + _part(y, dim, None, -1)
    if x is None:
        return sums * dx
    if x.dim() == 1:
        _check(x.size(0) == y.size(dim), "trapezoid: there must be one `x` value for each sample point")
        return sums * _along(x.diff(), dim, y.dim())
    return sums * x.view((1,) * (y.dim() - x.dim()) + x.shape).diff(1, dim)


def trapezoid(y: Tensor, x: Tensor | None = None, *, dx: int | float = 1, dim: int = -1):
    return _trapezoids(y, x, dx, dim).sum(dim) / 2


def cumulative_trapezoid(y: Tensor, x: Tensor | None = None, *, dx: int | float = 1, dim: int = -1):
    return _trapezoids(y, x, dx, dim).cumsum(dim) / 2


def _derivative(y, dim, spacing, edge_order):
    """The slope at each point of the parabola through it and its neighbours."""
    _check(y.size(dim) > edge_order, "torch.gradient expected each dimension size to be at least edge_order+1")
    if isinstance(spacing, Tensor) and spacing.dim() > 0:
        _check(spacing.shape == (y.size(dim),), "torch.gradient expected one coordinate for each element")
        steps = _along(spacing.diff(), dim, y.dim())
    else:
        steps = _along(y.new_ones(y.size(dim) - 1), dim, y.dim()) * spacing
    slopes = y.diff(1, dim) / steps
    bends = slopes.diff(1, dim) / (_part(steps, dim - y.dim(), 1, None) + _part(steps, dim - y.dim(), None, -1))
    inner = _part(slopes, dim, None, -1) + bends * _part(steps, dim - y.dim(), None, -1)
    first, last = _part(slopes, dim, None, 1), _part(slopes, dim, -1, None)
    if edge_order == 2:
        first = first - _part(bends, dim, None, 1) * _part(steps, dim - y.dim(), None, 1)
        last = last + _part(bends, dim, -1, None) * _part(steps, dim - y.dim(), -1, None)
    return _ops.tensor.cat(dim, first, inner, last)


def gradient(
    input: Tensor, *, spacing: Tensor | int | float | tuple | list | None = None, dim: Ints | None = None,
    edge_order: int = 1,
):
    _check(edge_order in (1, 2), "torch.gradient only supports edge_order=1 and edge_order=2.")
    _check(input.dtype is not uint8, "torch.gradient does not support uint8 input.")
    dims = list(range(input.dim())) if dim is None else _distinct_dims(input, _ints(dim))
    steps = list(spacing) if isinstance(spacing, (tuple, list)) else [1 if spacing is None else spacing] * len(dims)
    _check(len(steps) == len(dims), "torch.gradient expected one spacing for each dimension")
    y = _floated(input)
    return tuple([_narrowed(_derivative(y, dims[at], steps[at], edge_order), input) for at in range(len(dims))])


trapz = trapezoid
