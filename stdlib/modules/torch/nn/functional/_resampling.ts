"""Resizing images, and moving their pixels."""
from ..._creation import linspace, ones
from ..._dtypes import uint8
from ..._joining import meshgrid, stack
from ..._support import Ints, _NATURAL, _along, _as, _check, _constant_in, _floating, _iota, _narrowed
from ..._tensor import Tensor
from ._pooling import _adaptive_avg_pool, _in_memory_order


def _at(x, dim, places): return _ops.tensor.take(x, dim, (places.clamp(0, x.size(dim) - 1),), _NATURAL)


def _nearest(x, dim, count, ratio, shift):
    size = x.size(dim)
    if count % size == 0 and ratio == size / count:
        return x.repeat_interleave(count // size, dim)
    return _at(x, dim, ((_iota(count, x).float() + shift) * ratio).long())


def _cubic(distance, a):
    """Keys's kernel."""
    near = ((a + 2) * distance - (a + 3)) * distance * distance + 1
    return near.where(distance <= 1, ((a * distance - 5 * a) * distance + 8 * a) * distance - 4 * a).masked_fill(
        distance >= 2, 0
    )


def _blended(x, dim, count, ratio, align_corners, is_cubic):
    steps = _as(_iota(count, x), x.dtype)
    positions = steps * ((x.size(dim) - 1) / max(count - 1, 1)) if align_corners else (steps + 0.5) * ratio - 0.5
    positions = positions if is_cubic else positions.clamp_min(0)
    first, share = positions.floor().long(), _along(positions - positions.floor(), dim, x.dim())
    if not is_cubic:
        return x if count == x.size(dim) else _at(x, dim, first) * (1 - share) + _at(x, dim, first + 1) * share
    result = _at(x, dim, first - 1) * _cubic(share + 1, -0.75)
    for tap in range(3):
        result = result + _at(x, dim, first + tap) * _cubic((share - tap).abs(), -0.75)
    return result


def _filtered(x, dim, count, ratio, align_corners, is_cubic):
    """The kernel widens with the shrinking, so that every input counts."""
    size = x.size(dim)
    scale = ((size - 1) / (count - 1) if count > 1 else 0.0) if align_corners else ratio
    centres = (_as(_iota(count, x), x.dtype).unsqueeze(1) + 0.5) * scale
    distances = (_iota(size, x) + 0.5 - centres).abs() / max(scale, 1.0)
    weights = _cubic(distances, -0.5) if is_cubic else (1 - distances).clamp_min(0)
    return (x.movedim(dim, -1) @ (weights / weights.sum(1, True)).t()).movedim(-1, dim)


def _per_dimension(value, rank, name):
    given = tuple(value) if isinstance(value, (tuple, list)) else (value,) * rank
    if len(given) != rank:
        raise ValueError(f"the input has {rank} spatial dimensions, but {name} is {list(given)}")
    return given


def _targets(input, size, scale_factor, recomputes):
    """For each spatial dimension, its new size and how many inputs make one output."""
    rank = input.dim() - 2
    if (size is None) == (scale_factor is None):
        raise ValueError("exactly one of size and scale_factor must be given")
    if scale_factor is None:
        if recomputes:
            raise ValueError("recompute_scale_factor is not meaningful with an explicit size.")
        factors, counts = [0.0] * rank, [int(count) for count in _per_dimension(size, rank, "size")]
    else:
        factors = [float(factor) for factor in _per_dimension(scale_factor, rank, "scale_factor")]
        counts = [int(input.size(at + 2) * factors[at]) for at in range(rank)]
    _check(min(counts + list(input.shape[1:])) > 0, "Input and output sizes should be greater than 0")
    return counts, [
        1 / factors[at] if factors[at] and not recomputes else input.size(at + 2) / counts[at] for at in range(rank)
    ]


def interpolate(
    input: Tensor, size: Ints | None = None, scale_factor: int | float | tuple | list | None = None,
    mode: str = "nearest", align_corners: bool | None = None, recompute_scale_factor: bool | None = None,
    antialias: bool = False,
):
    rank, blends = input.dim() - 2, mode not in ("nearest", "nearest-exact", "area")
    if not blends and align_corners is not None:
        raise ValueError("align_corners can only be set with the modes linear, bilinear, bicubic and trilinear")
    if antialias and mode != "bilinear" and mode != "bicubic":
        raise ValueError("antialias is restricted to the modes bilinear and bicubic")
    if (
        not 1 <= rank <= 3
        or blends
        and mode != ("linear", "bilinear", "trilinear")[rank - 1]
        and (mode, rank) != ("bicubic", 2)
    ):
        raise NotImplementedError(f"a {input.dim()}D input cannot be interpolated in the mode '{mode}'")
    counts, ratios = _targets(input, size, scale_factor, recompute_scale_factor)
    if mode == "area":
        return _adaptive_avg_pool(input, counts, rank)
    return _resized(input, counts, ratios, mode, align_corners, antialias)


def _resized(input, counts, ratios, mode, align_corners, antialias):
    rank, blends = input.dim() - 2, not mode.startswith("nearest")
    x, first = _in_memory_order(
        input.float() if blends and input.dtype is uint8 else _floating(input, mode) if blends else input
    )
    for at in range(rank - 1, -1, -1):
        if not blends:
            x = _nearest(x, first + at, counts[at], ratios[at], 0.0 if mode == "nearest" else 0.5)
        elif antialias:
            x = _filtered(x, first + at, counts[at], ratios[at], align_corners, mode == "bicubic")
        else:
            x = _blended(x, first + at, counts[at], ratios[at], align_corners, mode == "bicubic")
        x = (x + 0.5).floor().clamp(0, 255) if blends and input.dtype is uint8 else x
    result = _ops.tensor.convert(x, input.dtype, x.shape, None)
    return result.movedim(-1, 1) if first == 1 else result


def upsample(input: Tensor, size=None, scale_factor=None, mode: str = "nearest", align_corners: bool | None = None):
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Tensor, size=None, scale_factor=None): return interpolate(input, size, scale_factor)


def upsample_bilinear(input: Tensor, size=None, scale_factor=None):
    return interpolate(input, size, scale_factor, "bilinear", True)


def _inside(positions, size, padding_mode, align_corners):
    """Where positions lie once the border or a reflection has been applied."""
    if padding_mode == "reflection":
        low, span = (0.0, size - 1) if align_corners else (-0.5, size)
        positions = span - ((positions - low).abs() % (2 * span) - span).abs() + low if span else positions * 0
    return positions if padding_mode == "zeros" else positions.nan_to_num(0).clamp(0, size - 1)


def _taps(coordinates, size, mode, padding_mode, align_corners):
    """The positions along one dimension that each sample reads, with their weights."""
    positions = (coordinates + 1) * ((size - 1) / 2) if align_corners else (coordinates + 1) * (size / 2) - 0.5
    if mode == "bicubic":
        first = positions.floor()
        return [
            (_inside(first + tap, size, padding_mode, align_corners), _cubic((positions - first - tap).abs(), -0.75))
            for tap in range(-1, 3)
        ]
    positions = _inside(positions, size, padding_mode, align_corners)
    return [(positions.round(), positions.new_ones(()))] if mode == "nearest" else _linear_taps(positions)


def _linear_taps(positions):
    first = positions.floor()
    return [(first, first + 1 - positions), (first + 1, positions - first)]


def _sampled(pixels, places, taps, weight, is_inside):
    """The weighted sum, over each choice of one tap for each dimension, of pixels whose channels are last."""
    if not taps:
        return _ops.tensor.take(pixels, 0, tuple(places), _NATURAL).where(
            is_inside.unsqueeze(-1), 0
        ) * weight.unsqueeze(-1)
    size = pixels.size(len(places))
    total = weight.new_zeros(())
    for position, share in taps[0]:
        is_there = (position >= 0) & (position < size)
        total = total + _sampled(
            pixels, places + [position.where(is_there, 0).long()], taps[1:], weight * share, is_inside & is_there
        )
    return total


def _sample(pixels, leading, taps): return _sampled(pixels, leading, taps, pixels.new_ones(()), pixels.new_ones(()) > 0)


def grid_sample(
    input: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool | None = None
):
    if mode not in ("bilinear", "nearest", "bicubic") or padding_mode not in ("zeros", "border", "reflection"):
        raise ValueError(f"grid_sample has no mode '{mode}' with the padding '{padding_mode}'")
    rank = input.dim() - 2
    _check(
        rank == 2 or rank == 3 and mode != "bicubic", "grid_sample expects a 4D input, or a 5D one if it is not bicubic"
    )
    _check(
        grid.dim() == input.dim()
        and grid.size(0) == input.size(0)
        and grid.size(-1) == rank
        and grid.dtype is input.dtype,
        "the grid must have the input's rank, batch size and dtype, and end in a coordinate for each dimension",
    )
    _check(min(input.shape[2:]) > 0, "grid_sample expects spatial dimensions that are not empty")
    points = _floating(grid, "grid_sample")
    taps = [
        _taps(points[..., rank - 1 - at], input.size(at + 2), mode, padding_mode, align_corners) for at in range(rank)
    ]
    images = _along(_iota(input.size(0), input), 0, rank + 1)
    samples = _sample(_floating(input, "grid_sample").movedim(1, -1).contiguous(), [images], taps)
    result = _narrowed(samples.movedim(-1, 1), input).contiguous()
    return _constant_in(result, grid) if mode == "nearest" else result


def affine_grid(theta: Tensor, size: tuple | list, align_corners: bool | None = None):
    rank = len(size) - 2
    if (
        not theta.is_floating_point()
        or rank not in (2, 3)
        or theta.shape != (size[0], rank, rank + 1)
        or min(size) <= 0
    ):
        raise ValueError(
            f"a theta of size {list(theta.shape)} and dtype {theta.dtype} does not suit the size {list(size)}"
        )
    ends = [0.0 if count == 1 else 1.0 if align_corners else 1 - 1 / count for count in size[2:]]
    axes = meshgrid(
        [linspace(-ends[at], ends[at], size[at + 2], dtype=theta.dtype).to(theta) for at in range(rank)], indexing="ij"
    )
    points = stack(list(axes)[::-1] + [theta.new_ones(axes[0].shape)], -1)
    return (points.view(-1, rank + 1) @ theta.mT).view((size[0],) + axes[0].shape + (rank,))


def _moved(input, sizes, source, destination, result_sizes):
    moved = input.reshape(input.shape[:-3] + sizes).movedim(source, destination)
    return _ops.tensor.convert(moved, input.dtype, moved.shape, None).view(input.shape[:-3] + result_sizes)


def pixel_shuffle(input: Tensor, upscale_factor: int):
    step = upscale_factor
    _check(input.dim() >= 3 and step > 0 and input.size(-3) % (step * step) == 0,
           "pixel_shuffle needs a positive factor whose square divides the channels")
    channels, height, width = input.size(-3) // (step * step), input.size(-2), input.size(-1)
    return _moved(
        input, (channels, step, step, height, width), (-4, -3), (-3, -1), (channels, height * step, width * step)
    )


def pixel_unshuffle(input: Tensor, downscale_factor: int):
    step = downscale_factor
    _check(input.dim() >= 3 and step > 0 and input.size(-2) % step == 0 and input.size(-1) % step == 0,
           "pixel_unshuffle needs a positive factor that divides the height and the width")
    channels, height, width = input.size(-3), input.size(-2) // step, input.size(-1) // step
    return _moved(
        input, (channels, height, step, width, step), (-3, -1), (-4, -3), (channels * step * step, height, width)
    )


def channel_shuffle(input: Tensor, groups: int):
    _check(input.dim() > 2 and groups > 0 and input.size(1) % groups == 0, "the groups must divide the channels")
    moved = input.unflatten(1, (groups, input.size(1) // groups)).transpose(1, 2)
    return _ops.tensor.convert(moved, input.dtype, moved.shape, None).view(input.shape)
