"""Functions that make tensors, and those whose first argument is not the tensor that they work on."""
from ._dtypes import bool as _bool, dtype, float32, float64, int64
from ._support import _sizes
from ._tensor import Tensor


def tensor(data, *, dtype: dtype | None = None):
    if isinstance(data, Tensor):
        return data.to(dtype or data.dtype, copy=True)
    return _ops.tensor.from_nested(list(data) if isinstance(data, range) else data, dtype)


def as_tensor(data, dtype: dtype | None = None):
    return data.to(dtype or data.dtype) if isinstance(data, Tensor) else tensor(data, dtype=dtype)


def full(size: tuple | list, fill_value: int | float, *, dtype: dtype | None = None):
    usual = _bool if isinstance(fill_value, bool) else int64 if isinstance(fill_value, int) else float32
    return _ops.tensor.convert(fill_value, dtype or usual, tuple(size), None)


def full_like(input: Tensor, fill_value: int | float, *, dtype: dtype | None = None):
    return _ops.tensor.convert(fill_value, dtype or input.dtype, input.shape, input.stride())


def zeros(*size, dtype: dtype | None = None): return full(_sizes(size), 0.0, dtype=dtype)
def ones(*size, dtype: dtype | None = None): return full(_sizes(size), 1.0, dtype=dtype)
def rand(*size, dtype: dtype | None = None): return _ops.random.uniform(dtype or float32, _sizes(size), None)
def randn(*size, dtype: dtype | None = None): return _ops.random.normal(dtype or float32, _sizes(size), None)
def zeros_like(input: Tensor, *, dtype: dtype | None = None): return full_like(input, 0, dtype=dtype)
def ones_like(input: Tensor, *, dtype: dtype | None = None): return full_like(input, 1, dtype=dtype)
def is_tensor(value, /): return isinstance(value, Tensor)


def rand_like(input: Tensor, *, dtype: dtype | None = None):
    return _ops.random.uniform(dtype or input.dtype, input.shape, input.stride())


def randn_like(input: Tensor, *, dtype: dtype | None = None):
    return _ops.random.normal(dtype or input.dtype, input.shape, input.stride())


# Zeros, so that no program ever sees what the memory last held.
empty = zeros
empty_like = zeros_like


def randint(
    low: int, high: int | tuple | list | None = None, size: tuple | list | None = None, *, dtype: dtype | None = None
):
    if not isinstance(high, int):
        return randint(0, low, size if high is None else high, dtype=dtype)
    return _ops.random.integers(tuple(size), low, high).to(dtype or int64)


def arange(start: int | float, end: int | float | None = None, step: int | float = 1, *, dtype: dtype | None = None):
    if end is None:
        return arange(0, start, step, dtype=dtype)
    if step == 0 or not (end >= start if step > 0 else end <= start):
        raise RuntimeError("the step must not be zero, and must lead from the start towards the end")
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        steps = _ops.tensor.iota(-((start - end) // step))
        return (steps if start == 0 and step == 1 else steps * step + start).to(dtype or int64)
    return (_ops.tensor.iota(((end - start) / step).__ceil__()).to(float64) * step + start).to(dtype or float32)


def linspace(start: float, end: float, steps: int, *, dtype: dtype | None = None):
    index = _ops.tensor.iota(steps).to(float64)
    step = (end - start) / max(steps - 1, 1)
    return where(index < steps / 2, start + index * step, end - (steps - 1 - index) * step).to(dtype or float32)


def eye(n: int, m: int | None = None, *, dtype: dtype | None = None):
    return (_ops.tensor.iota(n)[:, None] == _ops.tensor.iota(n if m is None else m)).to(dtype or float32)


def where(condition: Tensor, input: Tensor | int | float, other: Tensor | int | float):
    return _ops.tensor.where(condition, input, other)


def cat(tensors: tuple | list, dim: int = 0):
    return _ops.tensor.cat(dim, tuple(tensors))


def stack(tensors: tuple | list, dim: int = 0):
    if len(tensors) == 0:
        raise RuntimeError("stack expects a non-empty TensorList")
    return cat([each.unsqueeze(dim) for each in tensors], dim)


concat = concatenate = cat
