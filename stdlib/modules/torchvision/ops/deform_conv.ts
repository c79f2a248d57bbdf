"""Convolution whose taps each move by a learnt offset."""
import torch
from torch import Tensor
from torch._support import Ints, _check, _floating, _ints, _narrowed, _widened
from torch.nn.functional._convolution import _with_bias
from torch.nn.functional._resampling import _linear_taps, _sample
from torch.nn.functional._windows import _check_sliding
from torch.nn.modules.conv import _ConvNd


def deform_conv2d(
    input: Tensor, offset: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Ints = (1, 1),
    padding: Ints = (0, 0), dilation: Ints = (1, 1), mask: Tensor | None = None,
):
    _check(
        input.dim() == offset.dim() == weight.dim() == 4, "the input, the offset and the weight must have 4 dimensions"
    )
    kernel, steps, margins, gaps = weight.shape[2:], _ints(stride, 2), _ints(padding, 2), _ints(dilation, 2)
    _check_sliding(kernel, steps, margins, gaps)
    batch, taps = input.size(0), kernel[0] * kernel[1]
    groups, offset_groups = input.size(1) // max(weight.size(1), 1), offset.size(1) // (2 * taps)
    sizes = tuple(
        [(input.size(at + 2) + 2 * margins[at] - gaps[at] * (kernel[at] - 1) - 1) // steps[at] + 1 for at in range(2)]
    )
    _check(
        groups > 0 and groups * weight.size(1) == input.size(1) and weight.size(0) % groups == 0,
        "the weight does not suit the input's channels",
    )
    if offset_groups == 0 or input.size(1) % offset_groups or offset.shape != (batch, 2 * taps * offset_groups) + sizes:
        raise RuntimeError(
            f"an offset of size {list(offset.shape)} does not suit {taps} taps and an output of size {list(sizes)}"
        )
    _check(
        mask is None or mask.shape == (batch, taps * offset_groups) + sizes,
        "the mask's size does not suit the offset's",
    )

    # Everything is laid out as (image, offset group, kernel row, kernel column, row, column).
    moves = _widened(offset).reshape((batch, offset_groups) + kernel + (2,) + sizes)
    along = lambda count, dim: torch.arange(count, device=input.device).view((count,) + (1,) * (5 - dim))
    positions = [
        moves.select(4, at)
        + (along(sizes[at], 4 + at) * steps[at] - margins[at] + along(kernel[at], 2 + at) * gaps[at])
        for at in range(2)
    ]
    pixels = _floating(input, "deform_conv2d").unflatten(1, (offset_groups, -1)).movedim(2, -1).contiguous()
    samples = _sample(pixels, [along(batch, 0), along(offset_groups, 1)], [_linear_taps(each) for each in positions])
    if mask is not None:
        samples = samples * mask.reshape(samples.shape[:-1] + (1,))
    columns = samples.movedim(-1, 2).reshape(batch, groups, weight.size(1) * taps, sizes[0] * sizes[1])
    result = (_widened(weight).reshape(groups, weight.size(0) // groups, -1) @ columns).view(
        (batch, weight.size(0)) + sizes
    )
    return _narrowed(_with_bias(result, bias), input)


class DeformConv2d(_ConvNd):
    def __init__(
        self, in_channels: int, out_channels: int, kernel_size: Ints, stride: Ints = 1, padding: Ints = 0,
        dilation: Ints = 1, groups: int = 1, bias: bool = True,
    ):
        torch.nn.Module.__init__(self)
        self.padding = _ints(padding, 2)
        self.output_padding = (0, 0)
        self.padding_mode = "zeros"
        self._set_up(in_channels, out_channels, kernel_size, stride, dilation, groups, bias, False, None, None)

    def _rank(self): return 2

    def forward(self, input, offset, mask=None):
        return deform_conv2d(input, offset, self.weight, self.bias, self.stride, self.padding, self.dilation, mask)
