"""What some operators meant in older versions of the format."""
import torch
from torch import Tensor

from ._arithmetic import aten_div


def _is_whole(value):
    if isinstance(value, Tensor):
        return not (value.is_floating_point() or value.is_complex())
    return isinstance(value, int)


def former_div(a, b, *, rounding_mode: str | None = None, out: Tensor | None = None):
    truncates = rounding_mode is None and isinstance(a, Tensor) and _is_whole(a) and _is_whole(b)
    return aten_div(a, b, rounding_mode="trunc" if truncates else rounding_mode, out=out)


def former_div_(a: Tensor, b, *, rounding_mode: str | None = None):
    return a.copy_(former_div(a, b, rounding_mode=rounding_mode))


def former_full(size, fill_value, **options):
    return torch.full(size, float(fill_value) if isinstance(fill_value, int) else fill_value, **options)


def former_linspace(start, end, steps: int | None = None, **options):
    return torch.linspace(start, end, 100 if steps is None else steps, **options)


def former_logspace(start, end, steps: int | None = None, base: float = 10.0, **options):
    return torch.logspace(start, end, 100 if steps is None else steps, base, **options)
