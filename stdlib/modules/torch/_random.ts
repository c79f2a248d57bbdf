"""Functions that make random tensors."""
from ._creation import empty, empty_like
from ._devices import memory_format
from ._dtypes import dtype, finfo, float64, int64
from ._forms import _place as _finish_
from ._generator import Generator, _stream_of
from ._sampling import _BINOMIAL, _GAMMA, _POISSON, _check_deviation
from ._support import _as, _check, _constant_in, _floating, _sizes, _with_rule
from ._tensor import Tensor


def rand(
    *sizes, size: tuple | list | None = None, generator: Generator | None = None, dtype: dtype | None = None,
    device=None, out: Tensor | None = None,
):
    return empty(_sizes(sizes), size=size, dtype=dtype, device=device, out=out).uniform_(generator=generator)


def randn(
    *sizes, size: tuple | list | None = None, generator: Generator | None = None, dtype: dtype | None = None,
    device=None, out: Tensor | None = None,
):
    return empty(_sizes(sizes), size=size, dtype=dtype, device=device, out=out).normal_(generator=generator)


def rand_like(
    input: Tensor, *, generator: Generator | None = None, dtype: dtype | None = None,
    memory_format: memory_format | None = None,
):
    return empty_like(input, dtype=dtype, memory_format=memory_format).uniform_(generator=generator)


def randn_like(
    input: Tensor, *, generator: Generator | None = None, dtype: dtype | None = None,
    memory_format: memory_format | None = None,
):
    return empty_like(input, dtype=dtype, memory_format=memory_format).normal_(generator=generator)


def randint(
    low: int = 0, high: int | tuple | list | None = None, size: tuple | list | None = None, *,
    generator: Generator | None = None, dtype: dtype | None = None, device=None,
):
    if not isinstance(high, int):
        return randint(0, low, size if high is None else high, generator=generator, dtype=dtype, device=device)
    return empty(tuple(size), dtype=dtype or int64, device=device).random_(low, high, generator=generator)


def randint_like(
    input: Tensor, low: int | Tensor = 0, high: int | None = None, *, generator: Generator | None = None,
    dtype: dtype | None = None, memory_format: memory_format | None = None,
):
    return empty_like(input, dtype=dtype, memory_format=memory_format).random_(int(low), high, generator=generator)


def randperm(n: int, *, generator: Generator | None = None, dtype: dtype | None = None, device=None):
    made = empty(n, dtype=dtype or int64, device=device)
    _ops.random.permutation(made, _stream_of(generator))
    return made


def normal(
    mean: Tensor | float = 0.0, std: Tensor | float = 1.0, size: tuple | list | None = None, *,
    generator: Generator | None = None, dtype: dtype | None = None, device=None,
):
    if isinstance(std, Tensor):
        _check(not std.is_complex(), "normal expects a standard deviation that is not complex")
        if _ops.mode.has_elements() and std.numel():
            _check_deviation(float(std.min()))
        model = mean.expand(_ops.tensor.broadcast(mean.shape, std.shape)) if isinstance(mean, Tensor) else std
        drawn = model.new_empty(model.shape).normal_(generator=generator) * std + mean
        return _constant_in(_as(drawn, model.dtype).detach(), mean, std)
    if isinstance(mean, Tensor):
        return _constant_in(mean.new_empty(mean.shape).normal_(0.0, std, generator=generator) + mean.detach(), mean)
    return empty(tuple(size), dtype=dtype, device=device).normal_(mean, std, generator=generator)


def _each(distribution, firsts, seconds, generator):
    drawn = _floating(firsts, "sampling").detach().to(float64, copy=True)
    _ops.random.each(drawn, _stream_of(generator), distribution, seconds)
    return _as(drawn, firsts.dtype)


def poisson(input: Tensor, generator: Generator | None = None): return _each(_POISSON, input, 0.0, generator)


def binomial(count: Tensor, prob: Tensor, generator: Generator | None = None):
    return _each(_BINOMIAL, count, prob.detach(), generator)


def _standard_gamma(input: Tensor, generator: Generator | None = None):
    drawn = _each(_GAMMA, input.detach(), 0.0, generator).clamp_min(finfo(input.dtype).tiny)
    return _with_rule("gamma_sample", _constant_in(drawn, input), input)
