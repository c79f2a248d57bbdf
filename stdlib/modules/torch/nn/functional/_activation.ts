"""Activations, as composites that fuse with the code around them."""
from ..._joining import where as _where
from ..._support import _floating, _narrowed
from ..._tensor import Tensor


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


def sigmoid(input: Tensor): return input.sigmoid()
def tanh(input: Tensor): return input.tanh()
def softmax(input: Tensor, dim: int, dtype=None): return input.softmax(dim, dtype)
def log_softmax(input: Tensor, dim: int, dtype=None): return input.log_softmax(dim, dtype)
