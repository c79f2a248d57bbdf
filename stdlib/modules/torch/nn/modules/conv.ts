"""Convolutions as layers."""
import math

from ..._creation import empty
from ..._support import Ints, _ints
from .. import functional as F, init
from ..functional._convolution import _convolution, _transposed
from ..parameter import Parameter
from ._parts import _parameter_if, _unusual
from .linear import _bound
from .module import Module


class _ConvNd(Module):
    def __init__(
        self, in_channels, out_channels, kernel_size, stride, padding, dilation, transposed, output_padding, groups,
        bias, padding_mode, device=None, dtype=None,
    ):
        """For a user's subclass. The built-in layers check their arguments and call `_set_up` themselves."""
        super().__init__()
        self.padding, self.output_padding, self.padding_mode = padding, output_padding, padding_mode
        self.kernel_size = tuple(kernel_size)
        self._set_up(in_channels, out_channels, kernel_size, stride, dilation, groups, bias, transposed, device, dtype)

    def _rank(self): return len(self.kernel_size)

    def _set_up(
        self, in_channels, out_channels, kernel_size, stride, dilation, groups, bias, transposed, device, dtype,
    ):
        if groups <= 0 or in_channels % groups or out_channels % groups:
            raise ValueError(f"groups must be positive and divide in_channels and out_channels, but it is {groups}")
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel_size = _ints(kernel_size, self._rank())
        self.stride = _ints(stride, self._rank())
        self.dilation = _ints(dilation, self._rank())
        self.groups = groups
        self.transposed = transposed
        channels = (in_channels, out_channels // groups) if transposed else (out_channels, in_channels // groups)
        self.weight = Parameter(empty(channels + self.kernel_size, device=device, dtype=dtype))
        self.register_parameter("bias", _parameter_if(bias, (out_channels,), device, dtype))
        self.reset_parameters()

    def reset_parameters(self):
        init.kaiming_uniform_(self.weight, math.sqrt(5))
        if self.bias is not None:
            bound = _bound(init._calculate_fan_in_and_fan_out(self.weight)[0])
            init.uniform_(self.bias, -bound, bound)

    def extra_repr(self):
        zeros = (0,) * self._rank()
        return (
            f"{self.in_channels}, {self.out_channels}, kernel_size={self.kernel_size}, stride={self.stride}"
            + _unusual(self, padding=zeros, dilation=(1,) * self._rank(), output_padding=zeros, groups=1)
            + (", bias=False" if self.bias is None else "") + _unusual(self, padding_mode="zeros")
        )


class _Conv(_ConvNd):
    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: Ints, stride: Ints = 1, padding: Ints | str = 0,
        dilation: Ints = 1, groups: int = 1, bias: bool = True, padding_mode: str = "zeros", device=None, dtype=None,
    ):
        Module.__init__(self)
        if isinstance(padding, str) and padding != "valid" and (padding != "same" or max(_ints(stride)) != 1):
            raise ValueError(
                f"the padding must be 'valid', numbers, or 'same' with a stride of 1, but it is {padding!r}"
            )
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            raise ValueError(f"padding_mode must be zeros, reflect, replicate or circular, but it is {padding_mode!r}")
        self.padding = padding if isinstance(padding, str) else _ints(padding, self._rank())
        self.output_padding = (0,) * self._rank()
        self.padding_mode = padding_mode
        self._set_up(in_channels, out_channels, kernel_size, stride, dilation, groups, bias, False, device, dtype)

    def _sides(self, at):
        padding = self.padding
        total = (
            (padding == "same") * self.dilation[at] * (self.kernel_size[at] - 1)
            if isinstance(padding, str)
            else 2 * padding[at]
        )
        return total // 2, total - total // 2

    def _conv_forward(self, input, weight, bias):
        if self.padding_mode == "zeros":
            return _convolution(
                input, weight, bias, self.stride, self.padding, self.dilation, self.groups, self._rank()
            )
        padded = F.pad(
            input, [side for at in range(self._rank() - 1, -1, -1) for side in self._sides(at)], self.padding_mode
        )
        return _convolution(padded, weight, bias, self.stride, 0, self.dilation, self.groups, self._rank())

    def forward(self, input): return self._conv_forward(input, self.weight, self.bias)


class _ConvTranspose(_ConvNd):
    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: Ints, stride: Ints = 1, padding: Ints = 0,
        output_padding: Ints = 0, groups: int = 1, bias: bool = True, dilation: Ints = 1, padding_mode: str = "zeros",
        device=None, dtype=None,
    ):
        Module.__init__(self)
        if padding_mode != "zeros":
            raise ValueError(f'Only "zeros" padding mode is supported for {type(self).__name__}')
        self.padding = _ints(padding, self._rank())
        self.output_padding = _ints(output_padding, self._rank())
        self.padding_mode = padding_mode
        self._set_up(in_channels, out_channels, kernel_size, stride, dilation, groups, bias, True, device, dtype)

    def _extra(self, input, output_size, at):
        least = (
            (input.size(at) - 1) * self.stride[at]
            - 2 * self.padding[at]
            + self.dilation[at] * (self.kernel_size[at] - 1)
            + 1
        )
        if (
            len(output_size) not in (self._rank(), input.dim())
            or not least <= output_size[at] < least + self.stride[at]
        ):
            raise ValueError(f"an input of size {list(input.shape)} cannot give an output of size {list(output_size)}")
        return output_size[at] - least

    def forward(self, input, output_size=None):
        rank = self._rank()
        extras = (
            self.output_padding
            if output_size is None
            else [self._extra(input, output_size, at) for at in range(-rank, 0)]
        )
        return _transposed(
            input, self.weight, self.bias, self.stride, self.padding, extras, self.groups, self.dilation, rank
        )


class Conv1d(_Conv):
    def _rank(self): return 1


class Conv2d(_Conv):
    def _rank(self): return 2


class Conv3d(_Conv):
    def _rank(self): return 3


class ConvTranspose1d(_ConvTranspose):
    def _rank(self): return 1


class ConvTranspose2d(_ConvTranspose):
    def _rank(self): return 2


class ConvTranspose3d(_ConvTranspose):
    def _rank(self): return 3
