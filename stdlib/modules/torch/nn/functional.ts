"""Activations, normalisations and the linear layer, as composites that fuse with the code around them."""
from .._creation import cat as _cat, where as _where
from .._pointwise import sigmoid, tanh
from .._reductions import log_softmax, softmax
from .._support import _floating, _narrowed
from .._tensor import Tensor


def _result(result, input, inplace=False):
    return input.copy_(result) if inplace else _narrowed(result, input)


def relu(input: Tensor, inplace: bool = False):
    return _result(input.relu(), input, inplace)


def hardtanh(input: Tensor, min_val: int | float = -1, max_val: int | float = 1, inplace: bool = False):
    return _result(input.clamp(min_val, max_val), input, inplace)


def relu6(input: Tensor, inplace: bool = False):
    return hardtanh(input, 0, 6, inplace)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False):
    x = _floating(input, "leaky_relu")
    return _result(_where(x > 0, x, x * negative_slope), input, inplace)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False):
    x = _floating(input, "elu")
    return _result(_where(x > 0, x, x.expm1() * alpha), input, inplace)


def silu(input: Tensor, inplace: bool = False):
    x = _floating(input, "silu")
    return _result(x / (1 + (-x).exp()), input, inplace)


def gelu(input: Tensor, approximate: str = "none"):
    x = _floating(input, "gelu")
    if approximate == "none":
        return _result(0.5 * x * (1 + (x * 0.7071067811865476).erf()), input)
    if approximate == "tanh":
        return _result(0.5 * x * (1 + (0.7978845608028654 * (x + 0.044715 * (x * x * x))).tanh()), input)
    raise RuntimeError("approximate argument must be either none or tanh.")


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0):
    x = _floating(input, "softplus")
    return _result(_where(x * beta > threshold, x, (x * beta).exp().log1p() / beta), input)


def mish(input: Tensor, inplace: bool = False):
    x = _floating(input, "mish")
    return _result(x * x.exp().log1p().tanh(), input, inplace)


def logsigmoid(input: Tensor):
    x = _floating(input, "logsigmoid")
    return _result(x.clamp(max=0) - (-x.abs()).exp().log1p(), input)


def hardsigmoid(input: Tensor, inplace: bool = False):
    return _result((_floating(input, "hardsigmoid") + 3).clamp(0, 6) / 6, input, inplace)


def hardswish(input: Tensor, inplace: bool = False):
    x = _floating(input, "hardswish")
    return _result(x * (x + 3).clamp(0, 6) / 6, input, inplace)


def glu(input: Tensor, dim: int = -1):
    if input.size(dim) % 2:
        raise RuntimeError(f"Halving dimension must be even, but dimension {dim} is size {input.size(dim)}")
    value, gate = _floating(input, "glu").chunk(2, dim)
    return _result(value * gate.sigmoid(), input)


def pad(input: Tensor, pad: tuple | list, mode: str = "constant", value: int | float | None = None):
    if mode != "constant":
        raise NotImplementedError(f"padding with the mode {mode!r} is not supported yet")
    if len(pad) % 2 or len(pad) > 2 * input.dim():
        raise RuntimeError("there must be two amounts for each padded dimension")
    result = input.clone()
    for index in range(len(pad) // 2):
        dim, before, after = input.dim() - 1 - index, pad[2 * index], pad[2 * index + 1]
        parts = [result.narrow(dim, max(-before, 0), result.size(dim) + min(before, 0) + min(after, 0))]
        for position, amount in ((0, before), (2, after)):
            if amount > 0:
                sizes = result.shape[:dim] + (amount,) + result.shape[dim + 1:]
                parts.insert(position, result.new_full(sizes, 0 if value is None else value))
        result = _cat(parts, dim)
    return result


def group_norm(input: Tensor, num_groups: int, weight=None, bias=None, eps: float = 1e-05):
    x = _floating(input, "group_norm")
    if x.dim() < 2 or x.size(1) % num_groups:
        raise RuntimeError(f"cannot divide the channels of a tensor of size {list(x.shape)} into {num_groups} groups")
    groups = x.unflatten(1, (num_groups, -1))
    result = layer_norm(groups, groups.shape[2:], eps=eps).flatten(1, 2)
    per_channel = (x.size(1),) + (1,) * (x.dim() - 2)
    if weight is not None:
        result = result * weight.view(per_channel)
    return _result(result if bias is None else result + bias.view(per_channel), input)


def normalize(input: Tensor, p: int | float = 2, dim: int = 1, eps: float = 1e-12):
    return input / input.norm(p, dim, True).clamp_min(eps)


def _trailing_dims(input, normalized_shape, *parameters):
    shape = tuple(normalized_shape)
    if not shape or input.shape[-len(shape):] != shape:
        raise RuntimeError(f"Given normalized_shape={list(shape)}, but got input of size {list(input.shape)}")
    for parameter in parameters:
        if parameter is not None and parameter.shape != shape:
            raise RuntimeError(f"Expected a weight or bias of shape {list(shape)}, not {list(parameter.shape)}")
    return tuple(range(-len(shape), 0))


def layer_norm(
    input: Tensor, normalized_shape, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-05
):
    x = _floating(input, "layer_norm")
    dims = _trailing_dims(x, normalized_shape, weight, bias)
    centred = x - x.mean(dims, True)
    result = centred * ((centred * centred).mean(dims, True) + eps).rsqrt()
    if weight is not None:
        result = result * weight
    return _result(result if bias is None else result + bias, input).contiguous()


def rms_norm(input: Tensor, normalized_shape, weight: Tensor | None = None, eps: float | None = None):
    x = _floating(input, "rms_norm")
    dims = _trailing_dims(x, normalized_shape, weight)
    floor = eps if eps is not None else 2.0 ** -23 if x.element_size() == 4 else 2.0 ** -52
    result = x * ((x * x).mean(dims, True) + floor).rsqrt()
    return _result(result if weight is None else result * weight, input)


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None):
    product = input @ weight.t()
    return product if bias is None else product + bias
