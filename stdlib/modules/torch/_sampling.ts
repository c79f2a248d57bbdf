"""Random values that fill a tensor, or depend on one. Each function is also a method of Tensor."""
from ._creation import empty_like
from ._dtypes import bool as _bool, finfo, float64, iinfo
from ._forms import _store as _finish_, _store_exactly
from ._generator import Generator, _stream_of
from ._support import _check, _constant_in, _floating
from ._tensor import Tensor

# In the order of the distributions of `random.each`.
_GAMMA = 0
_POISSON = 1
_BINOMIAL = 2
_NORMAL = 3


def uniform_(input: Tensor, from_: float = 0.0, to: float = 1.0, *, generator: Generator | None = None):
    _check(from_ <= to, "uniform_ expects to return a [from, to) range, but found from > to")
    _check(to - from_ < 1e999, "uniform_ expects a finite range")
    _ops.random.uniform(input.view_as_real() if input.is_complex() else input, _stream_of(generator), from_, to)
    # A 16-bit float can round up to the open end.
    return input.masked_fill_(input == to, from_) if input.element_size() == 2 else input


def _check_deviation(std):
    if not std >= 0:
        raise RuntimeError(f"normal expects std >= 0.0, but found std {std}")


def normal_(input: Tensor, mean: float = 0.0, std: float = 1.0, *, generator: Generator | None = None):
    _check_deviation(std)
    if input.is_complex():
        _ops.random.normal(input.view_as_real(), _stream_of(generator), mean, std / 2 ** 0.5)
    else:
        _ops.random.normal(input, _stream_of(generator), mean, std)
    return input


def _largest_whole(dtype):
    return 1 if dtype is _bool else int(2 / finfo(dtype).eps) if dtype.is_floating_point else iinfo(dtype).max


def random_(input: Tensor, from_: int | None = None, to: int | None = None, *, generator: Generator | None = None):
    if from_ is None and to is None:
        _ops.random.integers(input, _stream_of(generator), 0, _largest_whole(input.dtype), input.element_size() < 8)
        return input
    low, high = (0, from_) if to is None else (from_ or 0, to)
    if low >= high:
        raise RuntimeError(f"random_ expects 'from' to be less than 'to', but got from={low} >= to={high}")
    if not input.is_floating_point():
        least = 0 if input.dtype is _bool else iinfo(input.dtype).min
        _check(least <= low and high - 1 <= _largest_whole(input.dtype), "the range is out of bounds for the dtype")
    _ops.random.integers(input, _stream_of(generator), low, high - 1, False)
    return input


def _shares(input, generator, dtype=None):
    return empty_like(input, dtype=dtype or float64).uniform_(generator=generator)


def _floats(input, name, generator):
    _floating(input, name)
    return _shares(input, generator)


def exponential_(input: Tensor, lambd: float = 1.0, *, generator: Generator | None = None):
    _check(lambd > 0, "exponential_ expects lambda > 0.0")
    return input.copy_((-_floats(input, "exponential_", generator)).log1p() * (-1 / lambd))


def cauchy_(input: Tensor, median: float = 0.0, sigma: float = 1.0, *, generator: Generator | None = None):
    _check(sigma > 0, "cauchy_ expects sigma > 0.0")
    return input.copy_(median + sigma * (3.141592653589793 * (_floats(input, "cauchy_", generator) - 0.5)).tan())


def geometric_(input: Tensor, p: float, *, generator: Generator | None = None):
    _check(0 < p < 1, "geometric_ expects p to be in (0, 1)")
    shares = _shares(input, generator)
    return input.copy_((shares.log() / shares.new_full((), -p).log1p()).ceil())


def log_normal_(input: Tensor, mean: float = 1.0, std: float = 2.0, *, generator: Generator | None = None):
    _check(std > 0, "log_normal_ expects std > 0.0")
    drawn = _floating(input, "log_normal_").new_full(input.shape, mean, dtype=float64)
    _ops.random.each(drawn, _stream_of(generator), _NORMAL, std)
    return input.copy_(drawn.exp())


def bernoulli_(input: Tensor, p: Tensor | float = 0.5, *, generator: Generator | None = None):
    if not isinstance(p, Tensor):
        _check(0 <= p <= 1, "bernoulli_ expects p to be in [0, 1]")
        return input.copy_(_shares(input, generator) < p)
    chances = _floating(p, "bernoulli").expand(input.shape)
    _check(not _ops.mode.has_elements() or ((chances >= 0) & (chances <= 1)).all(), "Expected p to be in [0, 1]")
    return input.copy_(_shares(input, generator, chances.dtype) < chances)


def bernoulli(input: Tensor, p: float | None = None, *, generator: Generator | None = None):
    drawn = bernoulli_(input.new_empty(input.shape), input.detach() if p is None else p, generator=generator)
    return _constant_in(drawn, input)


def multinomial(
    input: Tensor, num_samples: int, replacement: bool = False, *, generator: Generator | None = None,
    out: Tensor | None = None,
):
    if out is not None:
        return _store_exactly(multinomial(input, num_samples, replacement, generator=generator), out)
    _check(input.dim() in (1, 2) and input.is_floating_point(), "the weights must be a floating point vector or matrix")
    _check(num_samples > 0, "cannot sample n_sample <= 0 samples")
    _check(
        replacement or num_samples <= input.size(-1),
        "cannot take more samples than there are categories without replacement",
    )
    _check(0 < input.size(-1) <= 1 << 24, "there must be between 1 and 2^24 categories")
    weights = input.detach()
    if _ops.mode.has_elements() and weights.numel():
        _check(
            ((weights >= 0) & (weights < 1e999)).all(), "probability tensor contains either `inf`, `nan` or element < 0"
        )
        _check((weights.amax(-1) > 0).all(), "invalid multinomial distribution (sum of probabilities <= 0)")
    if num_samples == 1 or not replacement:
        # Each category waits for a time that its weight shortens, and the first to arrive win.
        speeds = weights / exponential_(empty_like(weights), generator=generator)
        return speeds.argmax(-1, True) if num_samples == 1 else speeds.topk(num_samples).indices
    totals = weights.cumsum(-1)
    shares = weights.new_empty(input.shape[:-1] + (num_samples,), dtype=float64).uniform_(generator=generator)
    return _ops.tensor.search((totals / totals[..., -1:]).double(), shares, False)
