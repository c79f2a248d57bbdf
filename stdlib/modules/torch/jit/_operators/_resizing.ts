"""Resizing and sampling images. A resizing ends with a list of scales, or else with one for each dimension."""
import torch.nn.functional as F
from torch import Tensor

from ...nn.functional._resampling import _resized, _targets

_SAMPLINGS = ("bilinear", "nearest", "bicubic")
_PADDINGS = ("zeros", "border", "reflection")


def _resize(x: Tensor, size, given, mode, align_corners, antialias):
    scales = given[0] if len(given) == 1 and isinstance(given[0], list) else given
    counts, ratios = _targets(x, size, scales if size is None else None, False)
    for at in range(len(scales)):
        scale = scales[at]
        if scale is not None and scale > 0:
            ratios[at] = 1 / scale
    return _resized(x, counts, ratios, mode, align_corners, antialias)


def aten_upsample_nearest1d(x, size, *scales): return _resize(x, size, scales, "nearest", None, False)
def aten__upsample_nearest_exact1d(x, size, *scales): return _resize(x, size, scales, "nearest-exact", None, False)
def aten_upsample_linear1d(x, size, aligns, *scales): return _resize(x, size, scales, "linear", aligns, False)
def aten_upsample_bicubic2d(x, size, aligns, *scales): return _resize(x, size, scales, "bicubic", aligns, False)
def aten__upsample_bilinear2d_aa(x, size, aligns, *scales): return _resize(x, size, scales, "linear", aligns, True)
def aten__upsample_bicubic2d_aa(x, size, aligns, *scales): return _resize(x, size, scales, "bicubic", aligns, True)
def aten_affine_grid_generator(theta: Tensor, size: list, aligns: bool): return F.affine_grid(theta, size, aligns)


def aten_grid_sampler(x: Tensor, grid: Tensor, sampling: int, padding: int, aligns: bool):
    return F.grid_sample(x, grid, _SAMPLINGS[sampling], _PADDINGS[padding], aligns)


def aten___interpolate(
    x: Tensor, size=None, scales=None, mode="nearest", aligns=None, recomputes=None, antialias=False,
):
    return F.interpolate(x, size, scales, mode, aligns, recomputes, antialias)


aten_upsample_nearest2d = aten_upsample_nearest3d = aten_upsample_nearest1d
aten__upsample_nearest_exact2d = aten__upsample_nearest_exact3d = aten__upsample_nearest_exact1d
aten_upsample_bilinear2d = aten_upsample_trilinear3d = aten_upsample_linear1d
aten_grid_sampler_2d = aten_grid_sampler_3d = aten_grid_sampler
