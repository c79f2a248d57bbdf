"""Pooling, one dimension at a time."""
from typing import Final

from ..._dtypes import iinfo as _iinfo
from ..._support import Ints, _NATURAL, _along, _as, _check, _floating, _ints, _iota, _is_recorded, _product, _widened
from ..._tensor import Tensor
from ._padding import _pad_constant
from ._windows import _batched, _check_sliding, _each, _windows

# A window up to this long is combined slice by slice, which vectorises along the output.
_LONGEST_UNROLLED = 8


def _settings(kernel_size, stride, padding, dilation, rank):
    kernel, margins = _each(kernel_size, rank, "kernel_size"), _each(padding, rank, "padding")
    steps = kernel if stride is None or not _ints(stride) else _each(stride, rank, "stride")
    gaps = _each(dilation, rank, "dilation")
    _check_sliding(kernel, steps, margins, gaps)
    for index in range(rank):
        _check(2 * margins[index] <= kernel[index], "pad should be at most half of the kernel size")
    return kernel, steps, margins, gaps


def _images(input, rank):
    batch = _batched(input, rank, "pooling")
    _check(_product(batch.shape[1:]) > 0, "only the batch dimension of a pooled tensor may be empty")
    return batch


def _has_channels_last(x): return x.dim() > 3 and x.stride(1) == 1 and x.size(1) > 1 and not x.is_contiguous()


def _in_memory_order(x):
    """The tensor, and where its first pooled dimension now is."""
    return (x.movedim(1, -1), 1) if _has_channels_last(x) else (x, 2)


def _like_input(result, first, input):
    batch = result.contiguous().movedim(-1, 1) if first == 1 else result.contiguous()
    return _as(batch if batch.dim() == input.dim() else batch.select(0, 0), input.dtype)


def _covering(x, dim, kernel, stride, padding, dilation, ceil_mode, value):
    """Padded or cut to hold exactly its windows."""
    size, reach = x.size(dim), (kernel - 1) * dilation + 1
    count = (size + 2 * padding - reach + (stride - 1 if ceil_mode else 0)) // stride + 1
    if ceil_mode and (count - 1) * stride >= size + padding:
        count -= 1
    _check(count > 0, "the window is larger than the padded input, so the output would be empty")
    return _pad_constant(x, dim, padding, (count - 1) * stride + reach - size - padding, value)


def _combined(x, dim, kernel, stride, dilation, is_maximum):
    windows = x.unfold(dim, (kernel - 1) * dilation + 1, stride)[..., ::dilation]
    if kernel == 1 or kernel > _LONGEST_UNROLLED:
        return windows.amax(-1) if is_maximum else windows.sum(-1)
    result = windows.select(-1, 0)
    for tap in range(1, kernel):
        result = result.maximum(windows.select(-1, tap)) if is_maximum else result + windows.select(-1, tap)
    return result


def _lowest(x): return -1e999 if x.is_floating_point() else _iinfo(x.dtype).min


def _places_of_maxima(values, places, dims):
    """The first place of each maximum, or the last of a NaN. Padding has a negative place."""
    first = places.where((values == values.amax(dims, True)) & (places >= 0), 1 << 62).amin(dims)
    return first.where(~values.isnan().any(dims), places.where(values.isnan(), -1).amax(dims))


def _places(x): return _iota(_product(x.shape[2:]), x).view((1, 1) + x.shape[2:])


def _picked(input, x, places):
    values = x.flatten(2).gather(2, places.flatten(2)).view(places.shape)
    return (values, places) if x.dim() == input.dim() else (values.select(0, 0), places.select(0, 0))


def _max_pool(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices: Final, rank):
    kernel, steps, margins, gaps = _settings(kernel_size, stride, padding, dilation, rank)
    images = _images(input, rank)
    if return_indices:
        x, places = images, _places(images)
        for at in range(rank):
            x = _covering(x, at + 2, kernel[at], steps[at], margins[at], gaps[at], ceil_mode, _lowest(x))
            places = _covering(places, at + 2, kernel[at], steps[at], margins[at], gaps[at], ceil_mode, -1)
        values, places = _windows(x, kernel, steps, gaps), _windows(places, kernel, steps, gaps)
        return _picked(input, images, _places_of_maxima(values, places, tuple(range(-rank, 0))).contiguous())
    if _is_recorded(input):  # Of equal maxima, only the first gets a gradient.
        return _max_pool(input, kernel, steps, margins, gaps, ceil_mode, True, rank)[0]
    x, first = _in_memory_order(images)
    for at in range(rank):
        x = _covering(x, first + at, kernel[at], steps[at], margins[at], gaps[at], ceil_mode, _lowest(x))
        x = _combined(x, first + at, kernel[at], steps[at], gaps[at], True)
    return _like_input(x, first, input)


def _avg_pool(input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override, rank):
    kernel, steps, margins, _ = _settings(kernel_size, stride, padding, 1, rank)
    _check(divisor_override is None or divisor_override != 0, "divisor must be not zero")
    x, first = _in_memory_order(_widened(_images(input, rank)))
    counts = x.new_ones(())
    for at in range(rank):
        dim, counted = first + at, margins[at] if count_include_pad else 0
        size = x.size(dim)
        x = _combined(
            _covering(x, dim, kernel[at], steps[at], margins[at], 1, ceil_mode, 0), dim, kernel[at], steps[at], 1, False
        )
        starts = _along(_iota(x.size(dim), x), dim, x.dim()) * steps[at] - margins[at]
        is_whole = counted == margins[at] and not ceil_mode
        counts = (
            counts * kernel[at]
            if is_whole
            else counts * ((starts + kernel[at]).clamp_max(size + counted) - starts.clamp_min(-counted))
        )
    divisor = counts if divisor_override is None else divisor_override
    return _like_input(x.div(divisor, rounding_mode=None if x.is_floating_point() else "trunc"), first, input)


def _adaptive_images(input, output_size, rank):
    if rank > 1 and isinstance(output_size, (tuple, list)) and input.dim() <= len(output_size):
        raise ValueError(f"Input dimension should be at least {len(output_size) + 1}")
    return _images(input, rank)


def _output_sizes(x, output_size, rank):
    given = (output_size,) * rank if output_size is None or isinstance(output_size, int) else tuple(output_size)
    _check(len(given) == rank, "output_size must have one size for each pooled dimension")
    sizes = [x.size(at + 2) if given[at] is None else int(given[at]) for at in range(rank)]
    _check(min(sizes) >= 0, "an output size must not be negative")
    return sizes


def _spans(x, dim, count, filler):
    """`dim` becomes `count` spans that cover it, and their elements go last. Those of a short span end in `filler`."""
    size = x.size(dim)
    if count and size % count == 0:
        return x.unflatten(dim, (count, size // count)).movedim(dim + 1, -1), size // count
    steps = _iota(count, x)
    starts, ends = steps * size // max(count, 1), -(-(steps + 1) * size // max(count, 1))
    places = starts.unsqueeze(1) + _iota(size // max(count, 1) + 2, x)
    spans = _ops.tensor.take(x, dim, (places.clamp_max(size - 1),), _NATURAL)
    inside = (places < ends.unsqueeze(1)).view(places.shape + (1,) * (x.dim() - 1 - dim))
    return spans.where(inside, filler).movedim(dim + 1, -1), _along(ends - starts, dim, x.dim())


def _adaptive_avg_pool(input, output_size, rank):
    images = _floating(_adaptive_images(input, output_size, rank), "adaptive pooling")
    sizes = _output_sizes(images, output_size, rank)
    if sizes == [1] * rank:
        return _like_input(images.mean(tuple(range(2, rank + 2)), True), 2, input)
    x, first = _in_memory_order(images)
    for at in range(rank):
        spans, lengths = _spans(x, first + at, sizes[at], 0)
        x = spans.sum(-1) / lengths
    return _like_input(x, first, input)


def _adaptive_max_pool(input, output_size, return_indices: Final, rank):
    images = _adaptive_images(input, output_size, rank)
    sizes = _output_sizes(images, output_size, rank)
    x, places = images, _places(images)
    for at in range(rank):
        x, places = _spans(x, at + 2, sizes[at], _lowest(x))[0], _spans(places, at + 2, sizes[at], -1)[0]
    if return_indices:
        return _picked(input, images, _places_of_maxima(x, places, tuple(range(-rank, 0))).contiguous())
    if _is_recorded(input):
        return _adaptive_max_pool(input, output_size, True, rank)[0]
    return _like_input(x.amax(tuple(range(-rank, 0))), 2, input)


def _lp_pool(input, norm_type, kernel_size, stride, ceil_mode, rank):
    means = _avg_pool(input ** norm_type, kernel_size, stride, 0, ceil_mode, True, None, rank)
    return (means * _product(_each(kernel_size, rank, "kernel_size"))) ** (1 / norm_type)


def _max_unpool(input, indices, kernel_size, stride, padding, output_size, rank):
    kernel, steps, margins, _ = _settings(kernel_size, stride, padding, 1, rank)
    _check(input.shape == indices.shape, "the input and the indices must have the same size")
    usual = [(input.size(at - rank) - 1) * steps[at] + kernel[at] - 2 * margins[at] for at in range(rank)]
    sizes = tuple(usual) if output_size is None else tuple(output_size)[-rank:]
    flat = input.new_zeros(input.shape[:-rank] + (_product(sizes),))
    return flat.scatter(-1, indices.flatten(-rank), input.flatten(-rank)).unflatten(-1, sizes)


def max_pool1d(
    input: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, dilation: Ints = 1,
    ceil_mode: bool = False, return_indices: Final[bool] = False,
):
    return _max_pool(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices, 1)


def avg_pool1d(
    input: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, ceil_mode: bool = False,
    count_include_pad: bool = True,
):
    return _avg_pool(input, kernel_size, stride, padding, ceil_mode, count_include_pad, None, 1)


def adaptive_avg_pool1d(input: Tensor, output_size: Ints | None): return _adaptive_avg_pool(input, output_size, 1)


def adaptive_max_pool1d(input: Tensor, output_size: Ints | None, return_indices: Final[bool] = False):
    return _adaptive_max_pool(input, output_size, return_indices, 1)


def lp_pool1d(input: Tensor, norm_type: float, kernel_size: Ints, stride: Ints | None = None, ceil_mode: bool = False):
    return _lp_pool(input, norm_type, kernel_size, stride, ceil_mode, 1)


def max_unpool1d(
    input: Tensor, indices: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0,
    output_size: tuple | list | None = None,
):
    return _max_unpool(input, indices, kernel_size, stride, padding, output_size, 1)


def max_pool2d(
    input: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, dilation: Ints = 1,
    ceil_mode: bool = False, return_indices: Final[bool] = False,
):
    return _max_pool(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices, 2)


def avg_pool2d(
    input: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, ceil_mode: bool = False,
    count_include_pad: bool = True, divisor_override: int | None = None,
):
    return _avg_pool(input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override, 2)


def adaptive_avg_pool2d(input: Tensor, output_size: Ints | None): return _adaptive_avg_pool(input, output_size, 2)


def adaptive_max_pool2d(input: Tensor, output_size: Ints | None, return_indices: Final[bool] = False):
    return _adaptive_max_pool(input, output_size, return_indices, 2)


def lp_pool2d(input: Tensor, norm_type: float, kernel_size: Ints, stride: Ints | None = None, ceil_mode: bool = False):
    return _lp_pool(input, norm_type, kernel_size, stride, ceil_mode, 2)


def max_unpool2d(
    input: Tensor, indices: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0,
    output_size: tuple | list | None = None,
):
    return _max_unpool(input, indices, kernel_size, stride, padding, output_size, 2)


def max_pool3d(
    input: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, dilation: Ints = 1,
    ceil_mode: bool = False, return_indices: Final[bool] = False,
):
    return _max_pool(input, kernel_size, stride, padding, dilation, ceil_mode, return_indices, 3)


def avg_pool3d(
    input: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, ceil_mode: bool = False,
    count_include_pad: bool = True, divisor_override: int | None = None,
):
    return _avg_pool(input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override, 3)


def adaptive_avg_pool3d(input: Tensor, output_size: Ints | None): return _adaptive_avg_pool(input, output_size, 3)


def adaptive_max_pool3d(input: Tensor, output_size: Ints | None, return_indices: Final[bool] = False):
    return _adaptive_max_pool(input, output_size, return_indices, 3)


def lp_pool3d(input: Tensor, norm_type: float, kernel_size: Ints, stride: Ints | None = None, ceil_mode: bool = False):
    return _lp_pool(input, norm_type, kernel_size, stride, ceil_mode, 3)


def max_unpool3d(
    input: Tensor, indices: Tensor, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0,
    output_size: tuple | list | None = None,
):
    return _max_unpool(input, indices, kernel_size, stride, padding, output_size, 3)
