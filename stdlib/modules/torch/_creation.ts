"""Functions that make tensors. Each also takes the keywords of `_place`."""
from ._devices import _order, _place_of, memory_format
from ._dtypes import bool as _bool, dtype, float64, int64
from ._forms import _into, _place as _finish_
from ._support import Number, _as, _check, _constant_in, _element, _sizes
from ._tensor import Tensor


def tensor(data, *, dtype: dtype | None = None):
    if isinstance(data, Tensor):
        return data.detach().to(dtype or data.dtype, copy=True)
    if hasattr(data, "__len__") and not isinstance(data, (list, tuple, str, dict, set)):
        return _ops.tensor.from_nested(list(data), dtype)
    return _ops.tensor.from_nested(data, dtype)


def as_tensor(data, dtype: dtype | None = None, device=None):
    made = _as(data, dtype) if isinstance(data, Tensor) else tensor(data, dtype=dtype)
    return made if device is None else made.to(device)


def _usual_type(value):
    if isinstance(value, Tensor):
        return value.dtype
    if isinstance(value, int):
        return _bool if isinstance(value, bool) else int64
    return _ops.mode.default_float().to_complex() if isinstance(value, complex) else _ops.mode.default_float()


def _filled(value, dtype, sizes, like, place):
    source = _element(value, dtype) if isinstance(value, complex) else value
    return _ops.tensor.convert(source, dtype, sizes, like, place)


def _dtype_for(dtype, out): return dtype if out is None else dtype or out.dtype


def full(
    size: tuple | list, fill_value: Tensor | Number, *, dtype: dtype | None = None, device=None,
    out: Tensor | None = None,
):
    wanted = _dtype_for(dtype, out) or _usual_type(fill_value)
    return _into(out, _filled(fill_value, wanted, tuple(size), None, _place_of(device)))


def full_like(
    input: Tensor, fill_value: Tensor | Number, *, dtype: dtype | None = None,
    memory_format: memory_format | None = None,
):
    order = _order(input, memory_format)
    return _filled(fill_value, dtype or input.dtype, _ops.tensor.sizes(input), order, _ops.tensor.device(input))


def scalar_tensor(s: Number, *, dtype: dtype | None = None): return _element(s, dtype or _ops.mode.default_float())
def fill(input: Tensor, value: Tensor | Number): return _constant_in(full_like(input, value), input)
def zero_(input: Tensor): return input.zero_()


def zeros(*sizes, size: tuple | list | None = None, dtype: dtype | None = None, device=None):
    return full(_sizes(sizes) if size is None else size, 0.0, dtype=dtype, device=device)


def ones(*sizes, size: tuple | list | None = None, dtype: dtype | None = None, device=None):
    return full(_sizes(sizes) if size is None else size, 1.0, dtype=dtype, device=device)


def zeros_like(input: Tensor, *, dtype: dtype | None = None, memory_format: memory_format | None = None):
    return full_like(input, 0, dtype=dtype, memory_format=memory_format)


def ones_like(input: Tensor, *, dtype: dtype | None = None, memory_format: memory_format | None = None):
    return full_like(input, 1, dtype=dtype, memory_format=memory_format)


# Zeros, so that no program ever sees what the memory last held.
def empty(
    *sizes, size: tuple | list | None = None, dtype: dtype | None = None, device=None,
    memory_format: memory_format | None = None,
):
    made = zeros(_sizes(sizes), size=size, dtype=dtype, device=device)
    return made if memory_format is None else made.contiguous(memory_format=memory_format)


empty_like = zeros_like


def arange(
    start: int | float | None = None, end: int | float | None = None, step: int | float = 1, *,
    dtype: dtype | None = None, device=None, out: Tensor | None = None,
):
    if out is not None:
        return _into(out, arange(start, end, step, dtype=dtype or out.dtype))
    if end is None:
        return arange(0, start + 0, step, dtype=dtype, device=device)
    if start is None:
        return arange(0, end, step, dtype=dtype, device=device)
    _check(step != 0, "step must be nonzero")
    _check(abs(start) < 1e999 and abs(end) < 1e999, "unsupported range")
    _check(end >= start if step > 0 else end <= start, "upper bound and lower bound inconsistent with step sign")
    if isinstance(start, int) and isinstance(end, int) and isinstance(step, int):
        steps = _ops.tensor.iota(-((start - end) // step), _place_of(device))
        return _as(steps if start == 0 and step == 1 else steps * step + start, dtype or int64)
    wanted = dtype or _ops.mode.default_float()
    count = (end - start) / step
    _check(count < 2.0 ** 62, "invalid size, possible overflow?")
    if wanted.is_floating_point or wanted.is_complex:
        return _as(_as(_ops.tensor.iota(count.__ceil__(), _place_of(device)), float64) * step + start, wanted)
    if wanted is int64:
        if int(step) == 0:
            raise ValueError("step must be nonzero once it is converted to an integer")
        return arange(int(start), int(end), int(step), device=device)
    return _as(_ops.tensor.iota(count.__ceil__(), _place_of(device)) * int(step) + int(start), wanted)


def _spaced(start, end, steps, dtype):
    _check(steps >= 0, "number of steps must be non-negative")
    first, last = _end(start), _end(end)
    is_complex = isinstance(first, complex) or isinstance(last, complex)
    wanted = dtype or _usual_type(first + last + 0.0)
    _check(wanted.is_complex or not is_complex, "complex ends need a complex dtype")
    if not wanted.is_floating_point and not wanted.is_complex:
        first, last = int(first.real), int(last.real)
    index = _as(_ops.tensor.iota(steps), float64)
    step = (last - first) / max(steps - 1, 1)
    return (first + index * step).where(index < max(steps // 2, 1), last - (steps - 1 - index) * step), wanted


def _end(value):
    if not isinstance(value, Tensor):
        return value
    _check(value.dim() == 0, "linspace only supports 0-dimensional start and end tensors")
    return value.item()


def linspace(
    start: Tensor | Number, end: Tensor | Number, steps: int, *, dtype: dtype | None = None, out: Tensor | None = None,
):
    return _into(out, _as(*_spaced(start, end, steps, _dtype_for(dtype, out))))


def logspace(
    start: Tensor | Number, end: Tensor | Number, steps: int, base: float = 10.0, *, dtype: dtype | None = None,
    out: Tensor | None = None,
):
    exponents, wanted = _spaced(start, end, steps, _dtype_for(dtype, out))
    return _into(out, _as(base ** exponents, wanted))


def eye(n: int, m: int | None = None, *, dtype: dtype | None = None, device=None):
    place = _place_of(device)
    diagonal = _ops.tensor.iota(n, place).unsqueeze(1) == _ops.tensor.iota(n if m is None else m, place)
    return _as(diagonal, dtype or _ops.mode.default_float())


def tril_indices(row: int, col: int, offset: int = 0, *, dtype: dtype | None = None):
    return _as(ones(row, col, dtype=_bool).tril(offset).nonzero().t().contiguous(), dtype)


def triu_indices(row: int, col: int, offset: int = 0, *, dtype: dtype | None = None):
    return _as(ones(row, col, dtype=_bool).triu(offset).nonzero().t().contiguous(), dtype)


asarray = as_tensor


def _shape_as_tensor(input: Tensor): return tensor(list(input.shape), dtype=int64)
