"""Normalisations."""
from ..._support import _floating, _narrowed
from ..._tensor import Tensor


def group_norm(input: Tensor, num_groups: int, weight=None, bias=None, eps: float = 1e-05):
    x = _floating(input, "group_norm")
    if x.dim() < 2 or x.size(1) % num_groups:
        raise RuntimeError(f"cannot divide the channels of a tensor of size {list(x.shape)} into {num_groups} groups")
    groups = x.unflatten(1, (num_groups, -1))
    result = layer_norm(groups, groups.shape[2:], eps=eps).flatten(1, 2)
    per_channel = (x.size(1),) + (1,) * (x.dim() - 2)
    if weight is not None:
        result = result * weight.view(per_channel)
    return _narrowed(result if bias is None else result + bias.view(per_channel), input)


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
    return _narrowed(result if bias is None else result + bias, input).contiguous()


def rms_norm(input: Tensor, normalized_shape, weight: Tensor | None = None, eps: float | None = None):
    x = _floating(input, "rms_norm")
    dims = _trailing_dims(x, normalized_shape, weight)
    floor = eps if eps is not None else 2.0 ** -23 if x.element_size() == 4 else 2.0 ** -52
    result = x * ((x * x).mean(dims, True) + floor).rsqrt()
    return _narrowed(result if weight is None else result * weight, input)
