"""Normalisations."""
from ..._forms import _store
from ..._joining import cat as _cat
from ..._support import Ints, _along, _check, _floating, _ints, _is_recorded, _narrowed, _product, _widened, _with_rule
from ..._tensor import Tensor


def _moments(x, dims, eps):
    mean = x.mean(dims, True)
    centred = x - mean
    return mean, centred, ((centred * centred).mean(dims, True) + eps).rsqrt()


def _standardised(x, dims, eps):
    mean, centred, scale = _moments(x, dims, eps)
    if not _is_recorded(x):
        return centred * scale
    return _with_rule("standardised", centred * scale, x, mean.detach(), scale.detach(), dims, eps)


def _affine(x, weight, bias):
    scaled = x if weight is None else x * weight
    return scaled if bias is None else scaled + bias


def _check_dtype(parameter, input):
    """Float32 parameters also serve a 16-bit input."""
    if parameter.dtype is not input.dtype and not (input.element_size() == 2 and parameter.element_size() == 4):
        raise RuntimeError(f"cannot normalise a {input.dtype} tensor with {parameter.dtype} parameters")


def _per_channel(values, input):
    if values is None:
        return None
    if values.numel() != input.size(1):
        raise RuntimeError(f"expected one value for each of {input.size(1)} channels, but got {values.numel()}")
    _check_dtype(values, input)
    return _along(_widened(values).flatten(), 1, input.dim())


def _channelled(input, name):
    if input.dim() < 2:
        raise RuntimeError(f"{name} needs a batch and a channel dimension, but got the size {list(input.shape)}")
    return _floating(input, name)


def _check_samples(count, input):
    if count == 1:
        raise ValueError(f"Expected more than 1 value per channel when training, got input size {input.shape}")


def _blend(running, fresh, momentum):
    running.copy_(running * (1 - momentum) + fresh.detach().view(running.shape) * momentum)


def _by_running_statistics(x, input, mean, variance, weight, bias, eps):
    """The scale and the shift do not depend on the input, so they can be computed once or folded into a product."""
    if mean is None or variance is None:
        raise RuntimeError("running_mean and running_var must be defined in evaluation mode")
    scale = _affine((_per_channel(variance, input) + eps).rsqrt(), _per_channel(weight, input), None)
    shift = _affine(-_per_channel(mean, input), scale, _per_channel(bias, input))
    return _narrowed(x * scale + shift, input)


def _by_own_statistics(x, input, dims, mean, variance, weight, bias, momentum, eps):
    count = _product([x.size(dim) for dim in dims])
    _check_samples(count, x)
    if (mean is None) != (variance is None):
        raise ValueError("running_mean and running_var must either both be None or neither be None")
    result = _affine(_standardised(x, dims, eps), _per_channel(weight, input), _per_channel(bias, input))
    if mean is not None and variance is not None and x.numel():
        _blend(mean, x.mean(dims, True).mean(0), momentum)
        _blend(variance, x.var(dims, keepdim=True).mean(0), momentum)
    return _narrowed(result, input)


def batch_norm(
    input: Tensor, running_mean: Tensor | None, running_var: Tensor | None, weight: Tensor | None = None,
    bias: Tensor | None = None, training: bool = False, momentum: float = 0.1, eps: float = 1e-05,
):
    if eps < 0 or training and eps == 0:
        raise ValueError(f"batch_norm needs a positive eps, but got {eps}")
    if input.dim() == 1 and input.numel() == 0:
        return input.clone()
    x = _channelled(input, "batch_norm")
    if not training:
        return _by_running_statistics(x, input, running_mean, running_var, weight, bias, eps)
    dims = (0,) + tuple(range(2, x.dim()))
    return _by_own_statistics(x, input, dims, running_mean, running_var, weight, bias, momentum, eps)


def instance_norm(
    input: Tensor, running_mean: Tensor | None = None, running_var: Tensor | None = None, weight: Tensor | None = None,
    bias: Tensor | None = None, use_input_stats: bool = True, momentum: float = 0.1, eps: float = 1e-05,
):
    x = _channelled(input, "instance_norm")
    if not use_input_stats:
        return _by_running_statistics(x, input, running_mean, running_var, weight, bias, eps).contiguous()
    dims = tuple(range(2, x.dim()))
    return _by_own_statistics(x, input, dims, running_mean, running_var, weight, bias, momentum, eps).contiguous()


def _group_means(x, groups):
    """One for each channel. The channels' own means come first, since they vectorise in any layout."""
    means = x.mean(tuple(range(2, x.dim())), True) if x.dim() > 2 else x
    grouped = means.unflatten(1, (groups, x.size(1) // groups))
    return grouped.mean(2, True).expand(grouped.shape).flatten(1, 2)


def group_norm(
    input: Tensor, num_groups: int, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-05
):
    x = _channelled(input, "group_norm")
    if num_groups <= 0 or x.size(1) % num_groups:
        raise RuntimeError(f"cannot divide the channels of a tensor of size {list(x.shape)} into {num_groups} groups")
    _check_samples(x.numel() // num_groups, x)
    centred = x - _group_means(x, num_groups)
    result = centred * (_group_means(centred * centred, num_groups) + eps).rsqrt()
    result = _narrowed(_affine(result, _per_channel(weight, input), _per_channel(bias, input)), input)
    return result if x.dim() > 3 and x.stride(1) == 1 else result.contiguous()


def _trailing_dims(input, normalized_shape, *parameters):
    shape = _ints(normalized_shape)
    if not shape or input.shape[-len(shape):] != shape:
        raise RuntimeError(f"Given normalized_shape={list(shape)}, but got input of size {list(input.shape)}")
    for parameter in parameters:
        if parameter is not None and parameter.shape != shape:
            raise RuntimeError(f"Expected a weight or bias of shape {list(shape)}, not {list(parameter.shape)}")
    return tuple(range(-len(shape), 0))


def layer_norm(
    input: Tensor, normalized_shape: Ints, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-05
):
    x = _floating(input, "layer_norm")
    dims = _trailing_dims(x, normalized_shape, weight, bias)
    if weight is not None:
        _check_dtype(weight, input)
    return _narrowed(_affine(_standardised(x, dims, eps), weight, bias), input).contiguous()


def rms_norm(input: Tensor, normalized_shape: Ints, weight: Tensor | None = None, eps: float | None = None):
    x = input if input.dtype.is_complex else _floating(input, "rms_norm")
    if len(_ints(normalized_shape)) > x.dim():
        raise ValueError(f"a tensor of size {list(x.shape)} has too few dimensions for {normalized_shape}")
    dims = _trailing_dims(x, normalized_shape, weight)
    floor = eps if eps is not None else 2.0 ** -23 if x.dtype.to_real().itemsize == 4 else 2.0 ** -52
    return _narrowed(_affine(x * ((x * x).mean(dims, True) + floor).rsqrt(), weight, None), input)


def local_response_norm(input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0):
    if input.dim() < 3:
        raise ValueError(f"local_response_norm needs 3 or more dimensions, but got {input.dim()}")
    _check(size > 0, "the size of the neighbourhood must be positive")
    if input.numel() == 0:
        return input
    x = _widened(input)
    margin = x.new_zeros((x.size(0), size // 2) + x.shape[2:])
    squares = _cat((margin, x * x, margin), 1)
    total = squares.narrow(1, 0, x.size(1))
    for start in range(1, size):
        total = total + squares.narrow(1, start, x.size(1))
    return _narrowed(x / (total * (alpha / size) + k) ** beta, input)


def normalize(input: Tensor, p: int | float = 2, dim: Ints | None = 1, eps: float = 1e-12, out: Tensor | None = None):
    return _store(input / input.norm(p, dim, True).clamp_min(eps), out=out)
