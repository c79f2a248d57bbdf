"""Activations as layers."""
from ..._creation import empty as _empty
from .. import functional as _F, init as _init
from ..parameter import Parameter
from .attention import MultiheadAttention  # Where PyTorch has it.
from .module import Module


class _Overwriting(Module):
    """An activation that can write its result over its input."""

    def __init__(self, inplace: bool = False):
        super().__init__()
        self.inplace = inplace

    def _settings(self): return []
    def extra_repr(self): return ", ".join(self._settings() + (["inplace=True"] if self.inplace else []))


class ReLU(_Overwriting):
    def forward(self, input): return _F.relu(input, self.inplace)


class SELU(_Overwriting):
    def forward(self, input): return _F.selu(input, self.inplace)


class SiLU(_Overwriting):
    def forward(self, input): return _F.silu(input, self.inplace)


class Mish(_Overwriting):
    def forward(self, input): return _F.mish(input, self.inplace)


class Hardsigmoid(_Overwriting):
    def forward(self, input): return _F.hardsigmoid(input, self.inplace)
    def extra_repr(self): return ""


class Hardswish(_Overwriting):
    def forward(self, input): return _F.hardswish(input, self.inplace)
    def extra_repr(self): return ""


class Threshold(_Overwriting):
    def __init__(self, threshold: int | float, value: int | float, inplace: bool = False):
        super().__init__(inplace)
        self.threshold = threshold
        self.value = value

    def forward(self, input): return _F.threshold(input, self.threshold, self.value, self.inplace)
    def _settings(self): return [f"threshold={self.threshold}", f"value={self.value}"]


class Hardtanh(_Overwriting):
    def __init__(self, min_val: int | float = -1.0, max_val: int | float = 1.0, inplace: bool = False):
        super().__init__(inplace)
        if max_val <= min_val:
            raise AssertionError(f"max_val ({max_val}) must be greater than min_val ({min_val})")
        self.min_val = min_val
        self.max_val = max_val

    def forward(self, input): return _F.hardtanh(input, self.min_val, self.max_val, self.inplace)
    def _settings(self): return [f"min_val={self.min_val}", f"max_val={self.max_val}"]


class ReLU6(Hardtanh):
    def __init__(self, inplace: bool = False): super().__init__(0.0, 6.0, inplace)
    def _settings(self): return []


class LeakyReLU(_Overwriting):
    def __init__(self, negative_slope: int | float = 0.01, inplace: bool = False):
        super().__init__(inplace)
        self.negative_slope = negative_slope

    def forward(self, input): return _F.leaky_relu(input, self.negative_slope, self.inplace)
    def _settings(self): return [f"negative_slope={self.negative_slope}"]


class RReLU(_Overwriting):
    def __init__(self, lower: int | float = 0.125, upper: int | float = 0.3333333333333333, inplace: bool = False):
        super().__init__(inplace)
        self.lower = lower
        self.upper = upper

    def forward(self, input): return _F.rrelu(input, self.lower, self.upper, self.training, self.inplace)
    def _settings(self): return [f"lower={self.lower}", f"upper={self.upper}"]


class _Exponential(_Overwriting):
    def __init__(self, alpha: int | float = 1.0, inplace: bool = False):
        super().__init__(inplace)
        self.alpha = alpha

    def _settings(self): return [f"alpha={self.alpha}"]


class ELU(_Exponential):
    def forward(self, input): return _F.elu(input, self.alpha, self.inplace)


class CELU(_Exponential):
    def forward(self, input): return _F.celu(input, self.alpha, self.inplace)


class PReLU(Module):
    def __init__(self, num_parameters: int = 1, init: float = 0.25, device=None, dtype=None):
        super().__init__()
        self.num_parameters = num_parameters
        self.init = init
        self.weight = Parameter(_empty(num_parameters, device=device, dtype=dtype))
        self.reset_parameters()

    def reset_parameters(self): _init.constant_(self.weight, self.init)
    def forward(self, input): return _F.prelu(input, self.weight)
    def extra_repr(self): return f"num_parameters={self.num_parameters}"


class GELU(Module):
    def __init__(self, approximate: str = "none"):
        super().__init__()
        self.approximate = approximate

    def forward(self, input): return _F.gelu(input, self.approximate)
    def extra_repr(self): return f"approximate={self.approximate!r}"


class Softplus(Module):
    def __init__(self, beta: int | float = 1.0, threshold: int | float = 20.0):
        super().__init__()
        self.beta = beta
        self.threshold = threshold

    def forward(self, input): return _F.softplus(input, self.beta, self.threshold)
    def extra_repr(self): return f"beta={self.beta}, threshold={self.threshold}"


class Sigmoid(Module):
    def forward(self, input): return _F.sigmoid(input)


class LogSigmoid(Module):
    def forward(self, input): return _F.logsigmoid(input)


class Tanh(Module):
    def forward(self, input): return _F.tanh(input)


class Softsign(Module):
    def forward(self, input): return _F.softsign(input)


class Tanhshrink(Module):
    def forward(self, input): return _F.tanhshrink(input)


class _Shrink(Module):
    def __init__(self, lambd: int | float = 0.5):
        super().__init__()
        self.lambd = lambd

    def extra_repr(self): return str(self.lambd)


class Hardshrink(_Shrink):
    def forward(self, input): return _F.hardshrink(input, self.lambd)


class Softshrink(_Shrink):
    def forward(self, input): return _F.softshrink(input, self.lambd)


class _AlongDimension(Module):
    def __init__(self, dim: int | None = None):
        super().__init__()
        self.dim = dim

    def extra_repr(self): return f"dim={self.dim}"


class GLU(_AlongDimension):
    def __init__(self, dim: int = -1): super().__init__(dim)
    def forward(self, input): return _F.glu(input, self.dim)


class Softmax(_AlongDimension):
    def forward(self, input): return _F.softmax(input, self.dim)


class Softmin(_AlongDimension):
    def forward(self, input): return _F.softmin(input, self.dim)


class LogSoftmax(_AlongDimension):
    def forward(self, input): return _F.log_softmax(input, self.dim)


class Softmax2d(Module):
    def forward(self, input):
        if input.dim() not in (3, 4):
            raise ValueError(f"expected 3D or 4D input (got {input.dim()}D input)")
        return _F.softmax(input, -3)
