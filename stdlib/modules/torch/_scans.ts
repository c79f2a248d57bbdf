"""Running totals and differences along one dimension. Each function is also a method of Tensor."""
from . import return_types
from ._dtypes import bool as _bool, dtype
from ._forms import _store as _finish_, _update as _update_
from ._support import _as, _check, _floating, _iota, _is_recorded, _narrowed, _positions, _with_rule
from ._tensor import Tensor

_in_place_ = ("cumprod", "cumsum")


def cumsum(input: Tensor, dim: int, *, dtype: dtype | None = None):
    x = _as(input, dtype)
    return _as(_with_rule("cumsum", _ops.tensor.scan(x, dim, "sum"), x, dim), dtype)


def cumprod(input: Tensor, dim: int, *, dtype: dtype | None = None):
    return _as(_ops.tensor.scan(_as(input, dtype), dim, "prod"), dtype)


def _last_index(input, extremes, dim):
    if input.dim() == 0:
        return _iota(1, input).view(())
    return _ops.tensor.scan(_positions(input, dim).where((input == extremes) | input.isnan(), 0), dim, "amax")


def _running_extremes(input, dim, reduction):
    values = _ops.tensor.scan(input, dim, reduction)
    indices = _last_index(input, values, dim)
    return input.gather(dim, indices) if _is_recorded(input) else values, indices


def cummax(input: Tensor, dim: int): return return_types.cummax(*_running_extremes(input, dim, "amax"))
def cummin(input: Tensor, dim: int): return return_types.cummin(*_running_extremes(input, dim, "amin"))


def logcumsumexp(input: Tensor, dim: int):
    # Each round doubles the reach, so no element is ever measured against a far greater one that follows it.
    totals = _floating(input, "logcumsumexp").clone()
    size = input.size(dim) if input.dim() else 1
    reach = 1
    while reach < size:
        joined = totals.narrow(dim, reach, size - reach).logaddexp(totals.narrow(dim, 0, size - reach))
        totals = _ops.tensor.cat(dim, totals.narrow(dim, 0, reach), joined)
        reach *= 2
    return _narrowed(totals, input)


def diff(input: Tensor, n: int = 1, dim: int = -1, prepend: Tensor | None = None, append: Tensor | None = None):
    _check(input.dim() > 0, "diff expects input to be at least one-dimensional")
    _check(n >= 0, "order must be non-negative")
    parts = tuple([part for part in (prepend, input, append) if part is not None and (n > 0 or part is input)])
    result = _ops.tensor.cat(dim, parts)
    for _ in range(min(n, result.size(dim))):
        later, earlier = _ops.tensor.slice(result, dim, 1, None, None), _ops.tensor.slice(result, dim, None, -1, None)
        result = later ^ earlier if result.dtype is _bool else later - earlier
    return result
