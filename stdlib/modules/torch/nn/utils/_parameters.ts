"""Other forms of a layer's parameters."""
import copy

from ..._grad_mode import no_grad
from ..._joining import cat
from ..._support import _along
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


def fuse_conv_bn_eval(conv, bn, transpose: bool = False):
    assert not conv.training and not bn.training, "Fusion only for eval!"
    fused = copy.deepcopy(conv)
    with no_grad():
        scale = (bn.running_var + bn.eps).rsqrt() * (1 if bn.weight is None else bn.weight)
        shift = ((0 if conv.bias is None else conv.bias) - bn.running_mean) * scale
        fused.weight = Parameter(conv.weight * _along(scale, int(transpose), conv.weight.dim()))
        fused.bias = Parameter(shift if bn.bias is None else shift + bn.bias)
    return fused
