"""Other forms of a layer's parameters."""
import copy

from ..._grad_mode import no_grad
from ..._joining import cat
from ..._support import _along
from ..functional import normalize
from ..modules.conv import ConvTranspose1d, ConvTranspose2d, ConvTranspose3d
from ..parameter import Parameter


def parameters_to_vector(parameters): return cat([parameter.reshape(-1) for parameter in parameters])


def vector_to_parameters(vec, parameters):
    start = 0
    for parameter in parameters:
        parameter.data = vec[start:start + parameter.numel()].view(parameter.shape)
        start += parameter.numel()


def _lengths(weight, dim):
    others = [each for each in range(weight.dim()) if each != dim % weight.dim()]
    return weight.norm() if dim == -1 else weight.norm(2, others, True) if others else weight.abs()


class _WeightNorm:
    def __init__(self, name, dim):
        self.name = name
        self.dim = dim

    def weight(self, module):
        direction = getattr(module, self.name + "_v")
        return direction * (getattr(module, self.name + "_g") / _lengths(direction, self.dim))

    def __call__(self, module, inputs): setattr(module, self.name, self.weight(module))


def weight_norm(module, name: str = "weight", dim: int | None = 0):
    hook, weight = _WeightNorm(name, -1 if dim is None else dim), getattr(module, name).detach()
    delattr(module, name)
    module.register_parameter(name + "_g", Parameter(_lengths(weight, hook.dim)))
    module.register_parameter(name + "_v", Parameter(weight))
    hook(module, ())
    module.register_forward_pre_hook(hook)
    return module


def remove_weight_norm(module, name: str = "weight"):
    for entry in module._before_hooks_:
        if isinstance(entry.function, _WeightNorm) and entry.function.name == name:
            weight = entry.function.weight(module)
            delattr(module, name + "_g")
            delattr(module, name + "_v")
            setattr(module, name, Parameter(weight))
            module._before_hooks_.remove(entry)
            return module
    raise ValueError(f"weight_norm of '{name}' not found in {module}")


class _SpectralNorm:
    def __init__(self, name, iterations, eps, dim):
        self.name, self.iterations, self.eps, self.dim = name, iterations, eps, dim

    def weight(self, module, improves):
        original = getattr(module, self.name + "_orig")
        u, v = getattr(module, self.name + "_u"), getattr(module, self.name + "_v")
        matrix = original.movedim(self.dim, 0).reshape(u.size(0), -1)
        for _ in range(self.iterations if improves else 0):
            v.copy_(normalize(u @ matrix.detach(), dim=0, eps=self.eps))
            u.copy_(normalize(matrix.detach() @ v, dim=0, eps=self.eps))
        return original / (u.clone() @ (matrix @ v.clone()))  # The next call writes to them.

    def __call__(self, module, inputs): setattr(module, self.name, self.weight(module, module.training))


def spectral_norm(
    module, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None,
):
    if n_power_iterations <= 0:
        raise ValueError(f"n_power_iterations must be positive, but it is {n_power_iterations}")
    is_transposed = isinstance(module, (ConvTranspose1d, ConvTranspose2d, ConvTranspose3d))
    hook = _SpectralNorm(name, n_power_iterations, eps, int(is_transposed) if dim is None else dim)
    weight = getattr(module, name)
    rows = weight.size(hook.dim)
    delattr(module, name)
    module.register_parameter(name + "_orig", weight)
    setattr(module, name, weight.detach())
    for suffix, size in (("_u", rows), ("_v", weight.numel() // rows)):
        module.register_buffer(name + suffix, normalize(weight.new_empty(size).normal_(), dim=0, eps=eps))
    module.register_forward_pre_hook(hook)
    return module


def remove_spectral_norm(module, name: str = "weight"):
    for entry in module._before_hooks_:
        if isinstance(entry.function, _SpectralNorm) and entry.function.name == name:
            weight = entry.function.weight(module, False)
            for suffix in ("_orig", "_u", "_v"):
                delattr(module, name + suffix)
            setattr(module, name, Parameter(weight))
            module._before_hooks_.remove(entry)
            return module
    raise ValueError(f"spectral_norm of '{name}' not found in {module}")


def fuse_conv_bn_eval(conv, bn, transpose: bool = False):
    assert not conv.training and not bn.training, "Fusion only for eval!"
    fused = copy.deepcopy(conv)
    with no_grad():
        scale = (bn.running_var + bn.eps).rsqrt() * (1 if bn.weight is None else bn.weight)
        shift = ((0 if conv.bias is None else conv.bias) - bn.running_mean) * scale
        fused.weight = Parameter(conv.weight * _along(scale, int(transpose), conv.weight.dim()))
        fused.bias = Parameter(shift if bn.bias is None else shift + bn.bias)
    return fused
