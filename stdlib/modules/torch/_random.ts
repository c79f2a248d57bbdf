"""Random tensors."""
from ._dtypes import dtype, int64
from ._forms import _place as _finish_
from ._support import _sizes
from ._tensor import Tensor


def manual_seed(seed: int): _ops.random.seed(seed)
def rand(*size, dtype: dtype | None = None): return _ops.random.uniform(dtype or _ops.mode.default_float(), _sizes(size), None)
def randn(*size, dtype: dtype | None = None): return _ops.random.normal(dtype or _ops.mode.default_float(), _sizes(size), None)


def rand_like(input: Tensor, *, dtype: dtype | None = None):
    return _ops.random.uniform(dtype or input.dtype, input.shape, input.stride())


def randn_like(input: Tensor, *, dtype: dtype | None = None):
    return _ops.random.normal(dtype or input.dtype, input.shape, input.stride())


def randint(
    low: int, high: int | tuple | list | None = None, size: tuple | list | None = None, *, dtype: dtype | None = None
):
    if not isinstance(high, int):
        return randint(0, low, size if high is None else high, dtype=dtype)
    return _ops.random.integers(tuple(size), low, high).to(dtype or int64)
