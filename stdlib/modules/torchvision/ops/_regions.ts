"""Pooling each region of interest to one size."""
import math

import torch
from torch import Tensor, nn
from torch._support import Ints, _as, _check, _floating, _ints


def _regions(input, boxes):
    """For each, the number of its image and its corners."""
    _check(input.dim() == 4, "the input must have 4 dimensions")
    if not isinstance(boxes, Tensor):
        assert all([each.size(1) == 4 for each in boxes]), "each tensor in a list of boxes must have the size [L, 4]"
        return _regions(
            input, torch.cat([torch.cat((each.new_full((len(each), 1), at), each), 1) for at, each in enumerate(boxes)])
        )
    assert boxes.dim() == 2 and boxes.size(1) == 5, "a tensor of boxes must have the size [K, 5]"
    _check(boxes.dtype is input.dtype, "the input and the boxes must have the same dtype")
    if not _ops.mode.has_elements():
        return [(0, [0.0] * 4)] * boxes.size(0)
    _check(boxes.isfinite().all(), "the boxes must be finite")
    return [(int(row[0]), [float(each) for each in row[1:]]) for row in boxes.tolist()]


def _stacked(pooled, input, sizes):
    return _as(torch.stack(pooled), input.dtype) if pooled else input.new_zeros((0, input.size(1)) + sizes)


def _mixing(start, length, bins, samples, size, like):
    """Bilinear sampling is separable: a row for each bin has the weights of the pixels, from the first that counts."""
    count = samples if samples > 0 else max(math.ceil(length / bins), 0)
    positions = start + (torch.arange(bins * count, dtype=like.dtype) + 0.5) * (length / max(bins * count, 1))
    first = min(max(math.floor(min(start, start + length)), 0), size - 1)
    pixels = torch.arange(first, min(max(math.ceil(max(start, start + length)), first) + 1, size))
    weights = (1 - (positions.clamp(0, size - 1).unsqueeze(1) - pixels).abs()).clamp_min(0)
    counted = weights * ((positions >= -1) & (positions <= size)).unsqueeze(1)
    return first, (counted.view(bins, count, len(pixels)).sum(1) / max(count, 1)).to(like.device)


def roi_align(
    input: Tensor, boxes: Tensor | list | tuple, output_size: Ints, spatial_scale: float = 1.0,
    sampling_ratio: int = -1, aligned: bool = False,
):
    x, sizes = _floating(input, "roi_align"), _ints(output_size, 2)
    pooled = []
    for image, corners in _regions(input, boxes):
        left, top, right, bottom = [each * spatial_scale - 0.5 * aligned for each in corners]
        least = -math.inf if aligned else 1.0
        row, down = _mixing(top, max(bottom - top, least), sizes[0], sampling_ratio, x.size(2), x)
        column, across = _mixing(left, max(right - left, least), sizes[1], sampling_ratio, x.size(3), x)
        pooled.append(down @ (x[image, :, row:row + down.size(1), column:column + across.size(1)] @ across.t()))
    return _stacked(pooled, input, sizes)


def _bin_maxima(x, dim, start, end, bins):
    step, size = max(end - start + 1, 1) / bins, x.size(dim)
    edges = torch.arange(bins + 1) * step
    spans = zip(
        (edges[:-1].floor().long() + start).clamp(0, size).tolist(),
        (edges[1:].ceil().long() + start).clamp(0, size).tolist(),
    )
    parts = [x.narrow(dim, low, high - low) for low, high in spans]
    return torch.stack([part.amax(dim) if part.size(dim) else part.sum(dim) - math.inf for part in parts], dim)


def roi_pool(input: Tensor, boxes: Tensor | list | tuple, output_size: Ints, spatial_scale: float = 1.0):
    sizes = _ints(output_size, 2)
    pooled = []
    for image, corners in _regions(input, boxes):
        left, top, right, bottom = [int(each * spatial_scale + math.copysign(0.5, each)) for each in corners]
        maxima = _bin_maxima(_bin_maxima(input[image], 1, top, bottom, sizes[0]), 2, left, right, sizes[1])
        pooled.append(maxima.masked_fill(maxima == -math.inf, 0))
    return _stacked(pooled, input, sizes)


class RoIPool(nn.Module):
    def __init__(self, output_size: Ints, spatial_scale: float):
        super().__init__()
        self.output_size = output_size
        self.spatial_scale = spatial_scale

    def forward(self, input, rois): return roi_pool(input, rois, self.output_size, self.spatial_scale)
    def extra_repr(self): return f"output_size={self.output_size}, spatial_scale={self.spatial_scale}"


class RoIAlign(RoIPool):
    def __init__(self, output_size: Ints, spatial_scale: float, sampling_ratio: int, aligned: bool = False):
        super().__init__(output_size, spatial_scale)
        self.sampling_ratio = sampling_ratio
        self.aligned = aligned

    def forward(self, input, rois):
        return roi_align(input, rois, self.output_size, self.spatial_scale, self.sampling_ratio, self.aligned)

    def extra_repr(self): return f"{super().extra_repr()}, sampling_ratio={self.sampling_ratio}, aligned={self.aligned}"
