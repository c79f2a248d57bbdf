"""Initial values for parameters. Each function fills a tensor in place, and returns it."""
import math

from .. import linalg
from .._creation import empty_like, eye, ones_like
from .._random import randperm
from .._grad_mode import no_grad
from .._support import _product
from .._tensor import Tensor


def calculate_gain(nonlinearity: str, param: int | float | None = None):
    if nonlinearity == "leaky_relu":
        return math.sqrt(2.0 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity in ("linear", "sigmoid") or nonlinearity.startswith("conv"):
        return 1
    if nonlinearity not in ("tanh", "relu", "selu"):
        raise ValueError(f"Unsupported nonlinearity {nonlinearity}")
    return 5 / 3 if nonlinearity == "tanh" else math.sqrt(2.0) if nonlinearity == "relu" else 0.75


def _calculate_fan_in_and_fan_out(tensor: Tensor):
    if tensor.dim() < 2:
        raise ValueError("Fan in and fan out can not be computed for tensor with fewer than 2 dimensions")
    field = _product(tensor.shape[2:])
    return tensor.size(1) * field, tensor.size(0) * field


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0, generator=None):
    with no_grad():
        return tensor.uniform_(a, b, generator=generator)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator=None):
    with no_grad():
        return tensor.normal_(mean, std, generator=generator)


def constant_(tensor: Tensor, val: int | float):
    with no_grad():
        return tensor.fill_(val)


def ones_(tensor: Tensor): return constant_(tensor, 1)
def zeros_(tensor: Tensor): return constant_(tensor, 0)


def _xavier(tensor, gain): return gain * math.sqrt(2.0 / sum(_calculate_fan_in_and_fan_out(tensor)))


def xavier_uniform_(tensor: Tensor, gain: float = 1.0, generator=None):
    bound = math.sqrt(3.0) * _xavier(tensor, gain)
    return uniform_(tensor, -bound, bound, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator=None):
    return normal_(tensor, 0.0, _xavier(tensor, gain), generator)


def _calculate_correct_fan(tensor: Tensor, mode: str):
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"Mode {mode} not supported, please use one of ['fan_in', 'fan_out']")
    fan_in, fan_out = _calculate_fan_in_and_fan_out(tensor)
    return fan_in if mode.lower() == "fan_in" else fan_out


def _kaiming(tensor, a, mode, nonlinearity):
    return calculate_gain(nonlinearity, a) / math.sqrt(max(_calculate_correct_fan(tensor, mode), 1))


def kaiming_uniform_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator=None,
):
    bound = math.sqrt(3.0) * _kaiming(tensor, a, mode, nonlinearity)
    return uniform_(tensor, -bound, bound, generator)


def kaiming_normal_(
    tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu", generator=None,
):
    return normal_(tensor, 0.0, _kaiming(tensor, a, mode, nonlinearity), generator)


def trunc_normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0, generator=None):
    """Draws again for each element that is refused, from a normal distribution unless most of that lies outside."""
    share = (math.erf((b - mean) / std / math.sqrt(2.0)) - math.erf((a - mean) / std / math.sqrt(2.0))) / 2
    peak = ((max(a, min(mean, b)) - mean) / std) ** 2
    result, pending = tensor.detach(), ones_like(tensor) > 0
    while pending.any():
        if share > 0.3:
            drawn = empty_like(tensor).normal_(mean, std, generator=generator)
            is_refused = (drawn < a) | (drawn > b)
        else:
            drawn = empty_like(tensor).uniform_(a, b, generator=generator)
            is_refused = (
                empty_like(tensor).uniform_(generator=generator).log() > (peak - ((drawn - mean) / std) ** 2) / 2
            )
        result, pending = drawn.where(pending, result), pending & is_refused
    with no_grad():
        return tensor.copy_(result)


def eye_(tensor: Tensor):
    if tensor.dim() != 2:
        raise ValueError("Only tensors with 2 dimensions are supported")
    with no_grad():
        return tensor.copy_(eye(tensor.size(0), tensor.size(1)))


def dirac_(tensor: Tensor, groups: int = 1):
    if tensor.dim() not in (3, 4, 5) or tensor.size(0) % groups:
        raise ValueError("dirac_ needs a tensor of 3, 4 or 5 dimensions, whose first the groups divide")
    with no_grad():
        centre = zeros_(tensor)
        for size in tensor.shape[2:]:
            centre = centre.select(2, size // 2)
        centre.copy_(eye(tensor.size(0) // groups, tensor.size(1)).repeat(groups, 1))
    return tensor


def orthogonal_(tensor: Tensor, gain: float = 1.0, generator=None):
    if tensor.dim() < 2:
        raise ValueError("Only tensors with 2 or more dimensions are supported")
    drawn = tensor.new_empty(tensor.shape).flatten(1).normal_(generator=generator)
    is_wide = drawn.size(0) < drawn.size(1)
    q, r = linalg.qr(drawn.t() if is_wide else drawn)
    basis = q * r.diagonal().sign() * gain
    with no_grad():
        return tensor.copy_((basis.t() if is_wide else basis).reshape(tensor.shape))


def sparse_(tensor: Tensor, sparsity: float, std: float = 0.01, generator=None):
    if tensor.dim() != 2:
        raise ValueError("Only tensors with 2 dimensions are supported")
    with no_grad():
        tensor.normal_(0.0, std, generator=generator)
        for column in range(tensor.size(1)):
            tensor[randperm(tensor.size(0))[:math.ceil(sparsity * tensor.size(0))], column] = 0
    return tensor


# The old names.
constant = constant_
kaiming_normal = kaiming_normal_
kaiming_uniform = kaiming_uniform_
normal = normal_
orthogonal = orthogonal_
uniform = uniform_
xavier_normal = xavier_normal_
xavier_uniform = xavier_uniform_
