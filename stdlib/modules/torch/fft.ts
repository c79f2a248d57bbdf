"""Discrete Fourier transforms."""
from ._creation import arange
from ._dtypes import dtype
from ._forms import _place as _finish_
from ._support import Ints, _as, _check, _ints, _is_inexact
from ._tensor import Tensor
from ._views import _distinct_dims


def _prepared(input):
    x = input if _is_inexact(input) else _as(input, _ops.mode.default_float())
    _check(x.element_size() > 2, "a Fourier transform does not support 16-bit floats")
    return x


def _fitted(rows, length):
    """Cut, or padded with zeros, along the last dimension."""
    if length < 1:
        raise RuntimeError(f"Invalid number of data points ({length}) specified")
    if length <= rows.size(-1):
        return rows.narrow(-1, 0, length)
    return _ops.tensor.cat(-1, rows, rows.new_zeros(rows.shape[:-1] + (length - rows.size(-1),)))


def _scaled(result, length, norm, is_inverse):
    _check(norm is None or norm in ("forward", "backward", "ortho"), "norm must be 'forward', 'backward' or 'ortho'")
    if norm == "ortho":
        return result * length ** -0.5
    return result * (1 / length) if is_inverse != (norm == "forward") else result


def _rows(input, dim):
    input.size(dim)
    return _prepared(input).transpose(dim, -1)


def _mirrored(half, length):
    """The whole spectrum of a real signal."""
    return _ops.tensor.cat(-1, half, half[..., 1:(length + 1) // 2].flip(-1).conj())


def _whole(input, n, dim, norm, is_inverse):
    rows = _rows(input, dim)
    length = rows.size(-1) if n is None else n
    spectrum = _ops.tensor.fourier(_fitted(rows, length), is_inverse)
    return _scaled(spectrum if input.is_complex() else _mirrored(spectrum, length), length, norm, is_inverse).transpose(
        dim, -1
    )


def _from_real(input, n, dim, norm, is_inverse):
    _check(not input.is_complex(), "this transform expects a real input tensor")
    rows = _rows(input, dim)
    length = rows.size(-1) if n is None else n
    return _scaled(_ops.tensor.fourier(_fitted(rows, length), is_inverse), length, norm, is_inverse).transpose(dim, -1)


def _to_real(input, n, dim, norm, is_inverse):
    rows = _rows(input, dim)
    length = 2 * (rows.size(-1) - 1) if n is None else n
    half = _fitted(_as(rows, rows.dtype.to_complex()), length // 2 + 1 if length > 0 else length)
    signal = _ops.tensor.fourier(_mirrored(half, length), is_inverse).real.contiguous()
    return _scaled(signal, length, norm, is_inverse).transpose(dim, -1)


def fft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None):
    return _whole(input, n, dim, norm, False)


def ifft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None):
    return _whole(input, n, dim, norm, True)


def rfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None):
    return _from_real(input, n, dim, norm, False)


def ihfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None):
    return _from_real(input, n, dim, norm, True)


def irfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None):
    return _to_real(input, n, dim, norm, True)


def hfft(input: Tensor, n: int | None = None, dim: int = -1, norm: str | None = None):
    return _to_real(input, n, dim, norm, False)


def _axes(input, s, dim):
    """Each dimension to transform, with its length or None."""
    count = input.dim() if s is None else len(_ints(s))
    _check(dim is not None or count <= input.dim(), "the shape has more values than the input has dimensions")
    dims = list(range(input.dim() - count, input.dim())) if dim is None else _distinct_dims(input, dim)
    _check(s is None or count == len(dims), "When given, dim and shape arguments must have the same length")
    return [(dims[at], None if s is None or _ints(s)[at] == -1 else _ints(s)[at]) for at in range(len(dims))]


def _over(input, axes, norm, is_inverse):
    result = _prepared(input)
    for dim, length in axes:
        result = _whole(result, length, dim, norm, is_inverse)
    return _as(result, result.dtype.to_complex())


def _from_real_over(input, axes, norm, is_inverse):
    _check(len(axes) > 0, "the transform needs at least one dimension")
    return _over(_from_real(input, axes[-1][1], axes[-1][0], norm, is_inverse), axes[:-1], norm, is_inverse)


def _to_real_over(input, axes, norm, is_inverse):
    _check(len(axes) > 0, "the transform needs at least one dimension")
    return _to_real(_over(input, axes[:-1], norm, is_inverse), axes[-1][1], axes[-1][0], norm, is_inverse)


def fft2(input: Tensor, s: Ints | None = None, dim: Ints | None = (-2, -1), norm: str | None = None):
    return _over(input, _axes(input, s, dim), norm, False)


def fftn(input: Tensor, s: Ints | None = None, dim: Ints | None = None, norm: str | None = None):
    return _over(input, _axes(input, s, dim), norm, False)


def ifft2(input: Tensor, s: Ints | None = None, dim: Ints | None = (-2, -1), norm: str | None = None):
    return _over(input, _axes(input, s, dim), norm, True)


def ifftn(input: Tensor, s: Ints | None = None, dim: Ints | None = None, norm: str | None = None):
    return _over(input, _axes(input, s, dim), norm, True)


def rfft2(input: Tensor, s: Ints | None = None, dim: Ints | None = (-2, -1), norm: str | None = None):
    return _from_real_over(input, _axes(input, s, dim), norm, False)


def rfftn(input: Tensor, s: Ints | None = None, dim: Ints | None = None, norm: str | None = None):
    return _from_real_over(input, _axes(input, s, dim), norm, False)


def ihfft2(input: Tensor, s: Ints | None = None, dim: Ints | None = (-2, -1), norm: str | None = None):
    return _from_real_over(input, _axes(input, s, dim), norm, True)


def ihfftn(input: Tensor, s: Ints | None = None, dim: Ints | None = None, norm: str | None = None):
    return _from_real_over(input, _axes(input, s, dim), norm, True)


def irfft2(input: Tensor, s: Ints | None = None, dim: Ints | None = (-2, -1), norm: str | None = None):
    return _to_real_over(input, _axes(input, s, dim), norm, True)


def irfftn(input: Tensor, s: Ints | None = None, dim: Ints | None = None, norm: str | None = None):
    return _to_real_over(input, _axes(input, s, dim), norm, True)


def hfft2(input: Tensor, s: Ints | None = None, dim: Ints | None = (-2, -1), norm: str | None = None):
    return _to_real_over(input, _axes(input, s, dim), norm, False)


def hfftn(input: Tensor, s: Ints | None = None, dim: Ints | None = None, norm: str | None = None):
    return _to_real_over(input, _axes(input, s, dim), norm, False)


def _shifted(input, dim, sign):
    dims = tuple(range(input.dim())) if dim is None else _ints(dim)
    return input.roll([sign * (input.size(each) // 2) for each in dims], dims) if dims else input.clone()


def fftshift(input: Tensor, dim: Ints | None = None): return _shifted(input, dim, 1)
def ifftshift(input: Tensor, dim: Ints | None = None): return _shifted(input, dim, -1)


def fftfreq(n: int, d: float = 1.0, *, dtype: dtype | None = None):
    steps = arange(n)
    return _as(steps.where(steps < (n + 1) // 2, steps - n), dtype or _ops.mode.default_float()) * (1 / (max(n, 1) * d))


def rfftfreq(n: int, d: float = 1.0, *, dtype: dtype | None = None):
    return arange(n // 2 + 1, dtype=dtype or _ops.mode.default_float()) * (1 / (max(n, 1) * d))
