"""Operators that combine the elements along some dimensions. Each is also a method of Tensor."""
from ._dtypes import dtype, uint8 as _uint8
from ._support import _floating, _narrowed, _widened
from ._tensor import Tensor


class _ValuesAndIndices:
    def __init__(self, name, values, indices):
        self._name = name
        self.values = values
        self.indices = indices

    def __len__(self): return 2
    def __getitem__(self, index): return (self.values, self.indices)[index]
    def __iter__(self): return iter((self.values, self.indices))
    def __repr__(self): return f"torch.return_types.{self._name}(\nvalues={self.values!r},\nindices={self.indices!r})"
    def _has(self, cursor): return cursor < 2
    def _item(self, cursor): return self[cursor]
    def _after(self, cursor): return cursor + 1


def _dims(input, dim):
    if isinstance(dim, int):
        return (dim,)
    return tuple(dim) if dim else tuple(range(input.dim()))


def _finish(reduced, dims, keepdim):
    return reduced if keepdim else reduced.squeeze(dims)


def _count(input, dims):
    count = 1
    for dim in dims if input.dim() else ():
        count *= input.size(dim)
    return count


def sum(input: Tensor, dim: int | tuple | list | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    dims = _dims(input, dim)
    total = _finish(_ops.tensor.sum(input.to(dtype or input.dtype), dims), dims, keepdim)
    return total.to(dtype or total.dtype)


def prod(input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    dims = _dims(input, dim)
    product = _finish(_ops.tensor.prod(input.to(dtype or input.dtype), dims), dims, keepdim)
    return product.to(dtype or product.dtype)


def amax(input: Tensor, dim: int | tuple | list = (), keepdim: bool = False):
    dims = _dims(input, dim)
    return _finish(_ops.tensor.amax(input, dims), dims, keepdim)


def amin(input: Tensor, dim: int | tuple | list = (), keepdim: bool = False):
    dims = _dims(input, dim)
    return _finish(_ops.tensor.amin(input, dims), dims, keepdim)


def mean(input: Tensor, dim: int | tuple | list | None = None, keepdim: bool = False, *, dtype: dtype | None = None):
    x = input.to(dtype or input.dtype)
    return _narrowed(_floating(x, "mean").sum(dim, keepdim) / _count(x, _dims(x, dim)), x)


def _variance(x, dim, unbiased, keepdim, correction):
    if isinstance(dim, bool):
        return _variance(x, None, dim, keepdim, correction)
    centred = x - x.mean(dim, True)
    freedom = _count(x, _dims(x, dim)) - (int(unbiased) if correction is None else correction)
    return (centred * centred).sum(dim, keepdim) / (freedom if freedom > 0 else 0)


def var(
    input: Tensor, dim=None, unbiased: bool = True, keepdim: bool = False, *, correction: int | float | None = None
):
    return _narrowed(_variance(_floating(input, "var"), dim, unbiased, keepdim, correction), input)


def std(
    input: Tensor, dim=None, unbiased: bool = True, keepdim: bool = False, *, correction: int | float | None = None
):
    return _narrowed(_variance(_floating(input, "std"), dim, unbiased, keepdim, correction).sqrt(), input)


def var_mean(input: Tensor, dim=None, unbiased: bool = True, keepdim: bool = False, *, correction=None):
    spread = var(input, dim, unbiased, keepdim, correction=correction)
    return spread, input.mean(None if isinstance(dim, bool) else dim, keepdim)


def norm(input: Tensor, p: int | float = 2, dim: int | tuple | list | None = None, keepdim: bool = False):
    x = _floating(input, "norm")
    if p == 2:
        result = (x * x).sum(dim, keepdim).sqrt()
    elif p == 1:
        result = x.abs().sum(dim, keepdim)
    elif p == 0:
        result = (x != 0).sum(dim, keepdim, dtype=x.dtype)
    elif abs(p) == 1e999:
        result = x.abs().amax(_dims(x, dim), keepdim) if p > 0 else x.abs().amin(_dims(x, dim), keepdim)
    else:
        result = (x.abs() ** p).sum(dim, keepdim) ** (1 / p)
    return _narrowed(result, input)


def count_nonzero(input: Tensor, dim: int | tuple | list | None = None):
    return (input != 0).sum(dim)


def any(input: Tensor, dim: int | tuple | list | None = None, keepdim: bool = False):
    result = (input != 0).sum(dim, keepdim) != 0
    return result.to(_uint8) if input.dtype is _uint8 else result


def all(input: Tensor, dim: int | tuple | list | None = None, keepdim: bool = False):
    result = (input == 0).sum(dim, keepdim) == 0
    return result.to(_uint8) if input.dtype is _uint8 else result


def _first_index(input, dim, keepdim, greatest):
    """Where the extreme first occurs. A NaN counts as the extreme."""
    if dim is None:
        index = _first_index(input.reshape(-1), 0, False, greatest)
        return index.view((1,) * input.dim()) if keepdim else index
    if input.dim() == 0:
        return _first_index(input.view(1), dim, False, greatest)
    extreme = input.amax(dim, True) if greatest else input.amin(dim, True)
    size = input.size(dim)
    inner = input.dim() - 1 - _ops.tensor.wrap_dim(dim, input.dim())
    positions = _ops.tensor.iota(size).view((size,) + (1,) * inner)
    return positions.where((input == extreme) | input.isnan(), size).amin(dim, keepdim)


def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False): return _first_index(input, dim, keepdim, True)
def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False): return _first_index(input, dim, keepdim, False)


def _whole(input, name):
    if input.numel() == 0:
        raise RuntimeError(f"{name}(): Expected reduction dim to be specified for input.numel() == 0.")
    return input


def max(input: Tensor, dim: Tensor | int | None = None, keepdim: bool = False):
    if isinstance(dim, int):
        return _ValuesAndIndices("max", input.amax(dim, keepdim), input.argmax(dim, keepdim))
    return _whole(input, "max").amax() if dim is None else input.maximum(dim)


def min(input: Tensor, dim: Tensor | int | None = None, keepdim: bool = False):
    if isinstance(dim, int):
        return _ValuesAndIndices("min", input.amin(dim, keepdim), input.argmin(dim, keepdim))
    return _whole(input, "min").amin() if dim is None else input.minimum(dim)


def _shifted(x, dim):
    return x - x.amax(dim, True) if x.numel() else x


def softmax(input: Tensor, dim: int, dtype: dtype | None = None):
    x = input.to(dtype or input.dtype)
    powers = _shifted(_floating(x, "softmax"), dim).exp()
    return _narrowed(powers * powers.sum(dim, True).reciprocal(), x).contiguous()


def log_softmax(input: Tensor, dim: int, dtype: dtype | None = None):
    x = input.to(dtype or input.dtype)
    shifted = _shifted(_floating(x, "log_softmax"), dim)
    return _narrowed(shifted - shifted.exp().sum(dim, True).log(), x).contiguous()


def logsumexp(input: Tensor, dim: int | tuple | list, keepdim: bool = False):
    x = _widened(input) if input.is_floating_point() else input.float()
    if x.numel() == 0:
        return _narrowed(x.sum(dim, keepdim).log(), input)
    peak = x.amax(dim, True)
    shift = peak.masked_fill(peak.isinf(), 0)
    return _narrowed(_finish((x - shift).exp().sum(dim, True).log() + shift, _dims(x, dim), keepdim), input)
