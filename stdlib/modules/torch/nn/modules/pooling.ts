"""Pooling as layers."""
from typing import Final

from ..._support import Ints, _ints
from ..functional._pooling import _adaptive_avg_pool, _adaptive_max_pool, _avg_pool, _lp_pool, _max_pool, _max_unpool
from .module import Module


class _Sliding(Module):
    def __init__(self, kernel_size, stride, padding):
        super().__init__()
        self.kernel_size = kernel_size
        self.stride = kernel_size if stride is None else stride
        self.padding = padding

    def extra_repr(self): return f"kernel_size={self.kernel_size}, stride={self.stride}, padding={self.padding}"


class _MaxPool(_Sliding):
    def __init__(
        self, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, dilation: Ints = 1,
        return_indices: bool = False, ceil_mode: bool = False,
    ):
        super().__init__(kernel_size, stride, padding)
        self.dilation = dilation
        self.return_indices = return_indices
        self.ceil_mode = ceil_mode

    def _pool(self, input, indices: Final):
        return _max_pool(
            input, self.kernel_size, self.stride, self.padding, self.dilation, self.ceil_mode, indices, self._rank()
        )

    def forward(self, input):
        return _ops.static.unsure(self._pool(input, True) if self.return_indices else self._pool(input, False))

    def extra_repr(self): return f"{super().extra_repr()}, dilation={self.dilation}, ceil_mode={self.ceil_mode}"


class _MaxUnpool(_Sliding):
    def __init__(self, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0):
        rank = self._rank()
        super().__init__(
            _ints(kernel_size, rank), None if stride is None else _ints(stride, rank), _ints(padding, rank)
        )

    def forward(self, input, indices, output_size=None):
        return _max_unpool(input, indices, self.kernel_size, self.stride, self.padding, output_size, self._rank())


class _AvgPool(_Sliding):
    def __init__(
        self, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, ceil_mode: bool = False,
        count_include_pad: bool = True, divisor_override: int | None = None,
    ):
        super().__init__(kernel_size, stride, padding)
        self.ceil_mode = ceil_mode
        self.count_include_pad = count_include_pad
        self.divisor_override = divisor_override

    def forward(self, input):
        return _avg_pool(
            input, self.kernel_size, self.stride, self.padding, self.ceil_mode, self.count_include_pad,
            self.divisor_override, self._rank(),
        )


class _LPPool(Module):
    def __init__(self, norm_type: int | float, kernel_size: Ints, stride: Ints | None = None, ceil_mode: bool = False):
        super().__init__()
        self.norm_type = norm_type
        self.kernel_size = kernel_size
        self.stride = stride
        self.ceil_mode = ceil_mode

    def forward(self, input):
        return _lp_pool(input, self.norm_type, self.kernel_size, self.stride, self.ceil_mode, self._rank())

    def extra_repr(self):
        window = f"kernel_size={self.kernel_size}, stride={self.stride}"
        return f"norm_type={self.norm_type}, {window}, ceil_mode={self.ceil_mode}"


class _AdaptiveAvgPool(Module):
    def __init__(self, output_size: Ints | None):
        super().__init__()
        self.output_size = output_size

    def forward(self, input): return _adaptive_avg_pool(input, self.output_size, self._rank())
    def extra_repr(self): return f"output_size={self.output_size}"


class _AdaptiveMaxPool(Module):
    def __init__(self, output_size: Ints | None, return_indices: bool = False):
        super().__init__()
        self.output_size = output_size
        self.return_indices = return_indices

    def _pool(self, input, indices: Final): return _adaptive_max_pool(input, self.output_size, indices, self._rank())

    def forward(self, input):
        return _ops.static.unsure(self._pool(input, True) if self.return_indices else self._pool(input, False))

    def extra_repr(self): return f"output_size={self.output_size}"


class AvgPool1d(_AvgPool):
    divisor_override = None  # One that comes from PyTorch has none of its own.

    def __init__(
        self, kernel_size: Ints, stride: Ints | None = None, padding: Ints = 0, ceil_mode: bool = False,
        count_include_pad: bool = True,
    ):
        super().__init__(
            _ints(kernel_size), None if stride is None else _ints(stride), _ints(padding), ceil_mode, count_include_pad
        )

    def _rank(self): return 1


class AvgPool2d(_AvgPool):
    def _rank(self): return 2


class AvgPool3d(_AvgPool):
    def _rank(self): return 3


class MaxPool1d(_MaxPool):
    def _rank(self): return 1


class MaxPool2d(_MaxPool):
    def _rank(self): return 2


class MaxPool3d(_MaxPool):
    def _rank(self): return 3


class MaxUnpool1d(_MaxUnpool):
    def _rank(self): return 1


class MaxUnpool2d(_MaxUnpool):
    def _rank(self): return 2


class MaxUnpool3d(_MaxUnpool):
    def _rank(self): return 3


class LPPool1d(_LPPool):
    def _rank(self): return 1


class LPPool2d(_LPPool):
    def _rank(self): return 2


class LPPool3d(_LPPool):
    def _rank(self): return 3


class AdaptiveAvgPool1d(_AdaptiveAvgPool):
    def _rank(self): return 1


class AdaptiveAvgPool2d(_AdaptiveAvgPool):
    def _rank(self): return 2


class AdaptiveAvgPool3d(_AdaptiveAvgPool):
    def _rank(self): return 3


class AdaptiveMaxPool1d(_AdaptiveMaxPool):
    def _rank(self): return 1


class AdaptiveMaxPool2d(_AdaptiveMaxPool):
    def _rank(self): return 2


class AdaptiveMaxPool3d(_AdaptiveMaxPool):
    def _rank(self): return 3
