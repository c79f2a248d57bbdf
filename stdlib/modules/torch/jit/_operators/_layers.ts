"""The operators behind layers, where their signatures are not those of `torch.nn.functional`."""
import torch.nn.functional as F
from torch import Tensor

from ...nn.functional._convolution import _convolution, _transposed
from ...nn.functional._dropout import _dropout
from ...nn.functional._embedding import _POOLINGS, _limit_norms
from ...nn.utils._parameters import _lengths


def aten_silu_(x: Tensor): return F.silu(x, True)
def aten_mish_(x: Tensor): return F.mish(x, True)
def aten_relu6_(x: Tensor): return F.relu6(x, True)
def aten_hardswish_(x: Tensor): return F.hardswish(x, True)
def aten_hardsigmoid_(x: Tensor): return F.hardsigmoid(x, True)
def aten_gelu_(x: Tensor, *, approximate: str = "none"): return x.copy_(F.gelu(x, approximate))
def aten_elu_(x: Tensor, alpha=1, scale=1, input_scale=1): return x.copy_(aten_elu(x, alpha, scale, input_scale))
def aten_feature_dropout(x: Tensor, p: float, train: bool): return _dropout(x, p, train, False, 2, False)
def aten_feature_dropout_(x: Tensor, p: float, train: bool): return _dropout(x, p, train, True, 2, False)
def aten_alpha_dropout(x: Tensor, p: float, train: bool): return F.alpha_dropout(x, p, train)
def aten_alpha_dropout_(x: Tensor, p: float, train: bool): return F.alpha_dropout(x, p, train, True)
def aten_feature_alpha_dropout(x: Tensor, p: float, train: bool): return F.feature_alpha_dropout(x, p, train)
def aten_feature_alpha_dropout_(x: Tensor, p: float, train: bool): return F.feature_alpha_dropout(x, p, train, True)
def aten__weight_norm(v: Tensor, g: Tensor, dim: int = 0): return v * (g / _lengths(v, dim))


def aten_norm_except_dim(v: Tensor, power: int = 2, dim: int = 0):
    return _lengths(v, dim) if power == 2 else _lengths(v.abs() ** (power / 2), dim) ** (2 / power)


def aten_reflection_pad1d(x: Tensor, padding: list): return F.pad(x, padding, "reflect")
def aten_replication_pad1d(x: Tensor, padding: list): return F.pad(x, padding, "replicate")
def aten__pad_circular(x: Tensor, padding: list): return F.pad(x, padding, "circular")
def aten_im2col(x: Tensor, kernel, dilation, padding, stride): return F.unfold(x, kernel, dilation, padding, stride)


def aten_col2im(x: Tensor, size, kernel, dilation, padding, stride):
    return F.fold(x, size, kernel, dilation, padding, stride)


def aten_native_channel_shuffle(x: Tensor, groups: int): return F.channel_shuffle(x, groups)
def aten_adaptive_max_pool1d(x: Tensor, size): return F.adaptive_max_pool1d(x, size, True)
def aten_adaptive_max_pool2d(x: Tensor, size): return F.adaptive_max_pool2d(x, size, True)
def aten_adaptive_max_pool3d(x: Tensor, size): return F.adaptive_max_pool3d(x, size, True)


def aten_max_pool1d_with_indices(x: Tensor, kernel, stride=None, padding=0, dilation=1, ceil_mode: bool = False):
    return F.max_pool1d(x, kernel, stride, padding, dilation, ceil_mode, True)


def aten_max_pool2d_with_indices(x: Tensor, kernel, stride=None, padding=0, dilation=1, ceil_mode: bool = False):
    return F.max_pool2d(x, kernel, stride, padding, dilation, ceil_mode, True)


def aten_max_pool3d_with_indices(x: Tensor, kernel, stride=None, padding=0, dilation=1, ceil_mode: bool = False):
    return F.max_pool3d(x, kernel, stride, padding, dilation, ceil_mode, True)


def _unpooled(x, indices, size):
    leading = x.shape[:x.dim() - len(size)]
    flat = x.flatten(len(leading))
    zeros = x.new_zeros(leading + tuple(size))
    return zeros.flatten(len(leading)).scatter(-1, indices.reshape(flat.shape), flat).view(zeros.shape)


def aten_max_unpool2d(x: Tensor, indices: Tensor, size: list): return _unpooled(x, indices, size)
def aten_max_unpool3d(x: Tensor, indices: Tensor, size: list, stride, padding): return _unpooled(x, indices, size)


def aten_elu(x: Tensor, alpha=1, scale=1, input_scale=1):
    if scale == 1 and input_scale == 1:
        return F.elu(x, alpha)
    return x.where(x > 0, (x * input_scale).expm1() * alpha) * scale


def aten_rrelu(x: Tensor, lower=0.125, upper=0.3333333333333333, training: bool = False, generator: None = None):
    return F.rrelu(x, lower, upper, training)


def aten_rrelu_(x: Tensor, lower=0.125, upper=0.3333333333333333, training: bool = False, generator: None = None):
    return F.rrelu(x, lower, upper, training, True)


def aten__convolution(
    x: Tensor, weight: Tensor, bias: Tensor | None, stride, padding, dilation, transposed: bool, output_padding,
    groups: int, *settings,
):
    rank = weight.dim() - 2
    if transposed:
        return _transposed(x, weight, bias, stride, padding, output_padding, groups, dilation, rank)
    return _convolution(x, weight, bias, stride, padding, dilation, groups, rank)


def aten__convolution_mode(x: Tensor, weight: Tensor, bias: Tensor | None, stride, padding: str, dilation, groups: int):
    return _convolution(x, weight, bias, stride, padding, dilation, groups, weight.dim() - 2)


def aten_group_norm(x: Tensor, groups: int, weight=None, bias=None, eps: float = 1e-05, cudnn: bool = True):
    return F.group_norm(x, groups, weight, bias, eps)


def aten_instance_norm(x: Tensor, weight, bias, mean, variance, uses_input: bool, momentum, eps, cudnn: bool):
    return F.instance_norm(x, mean, variance, weight, bias, uses_input, momentum, eps)


def aten_embedding(weight: Tensor, indices: Tensor, padding: int = -1, scales: bool = False, sparse: bool = False):
    return F.embedding(indices, weight)


def aten_embedding_renorm_(weight: Tensor, indices: Tensor, max_norm: float, norm_type: float):
    _limit_norms(weight, indices, max_norm, norm_type)
    return weight


def aten_embedding_bag(
    weight: Tensor, indices: Tensor, offsets: Tensor, scales: bool = False, mode: int = 0, sparse: bool = False,
    factors: Tensor | None = None, has_end: bool = False, padding: int | None = None,
):
    """The other three results are for the gradient."""
    pooling = _POOLINGS[mode]
    pooled = F.embedding_bag(indices, weight, offsets, None, 2.0, False, pooling, False, factors, has_end, padding)
    return pooled, None, None, None


aten__no_grad_embedding_renorm_ = aten_embedding_renorm_
aten_convolution = aten__convolution
aten_reflection_pad2d = aten_reflection_pad3d = aten_reflection_pad1d
aten_replication_pad2d = aten_replication_pad3d = aten_replication_pad1d
