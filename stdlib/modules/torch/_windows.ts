"""The windows of signal processing."""
from ._dtypes import dtype, float64
from ._forms import _place as _finish_
from ._support import _as, _check

_PI = 3.141592653589793


def _window(shape, length, periodic, dtype):
    """`shape` maps positions from -1 to 1 to their weights."""
    wanted = dtype or _ops.mode.default_float()
    _check(length >= 0 and wanted.is_floating_point, "a window needs a floating point dtype and a length of 0 or more")
    steps = _as(_ops.tensor.iota(length), float64)
    return _as(shape(steps * 2 / (length if periodic else length - 1) - 1) if length > 1 else steps + 1, wanted)


def hamming_window(
    window_length: int, periodic: bool = True, alpha: float = 0.54, beta: float = 0.46, *, dtype: dtype | None = None
):
    return _window(lambda x: alpha + beta * (_PI * x).cos(), window_length, periodic, dtype)


def hann_window(window_length: int, periodic: bool = True, *, dtype: dtype | None = None):
    return hamming_window(window_length, periodic, 0.5, 0.5, dtype=dtype)


def blackman_window(window_length: int, periodic: bool = True, *, dtype: dtype | None = None):
    return _window(lambda x: 0.42 + 0.5 * (_PI * x).cos() + 0.08 * (2 * _PI * x).cos(), window_length, periodic, dtype)


def bartlett_window(window_length: int, periodic: bool = True, *, dtype: dtype | None = None):
    return _window(lambda x: 1 - x.abs(), window_length, periodic, dtype)


def kaiser_window(window_length: int, periodic: bool = True, beta: float = 12.0, *, dtype: dtype | None = None):
    return _window(
        lambda x: (beta * (1 - x * x).sqrt()).i0() / x.new_full((), beta).i0(), window_length, periodic, dtype
    )
