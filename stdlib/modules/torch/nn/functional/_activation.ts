"""Activations, as composites that fuse with the code around them."""
from ..._dtypes import dtype as _dtype
from ..._joining import where as _where
from ..._support import _along, _check, _element, _floating, _narrowed, _positions, _with_rule, _wrap
from ..._tensor import Tensor


def _result(result, input, inplace=False):
    return input.copy_(result) if inplace else _narrowed(result, input)


def relu(input: Tensor, inplace: bool = False):
    return _result(input.relu(), input, inplace)


def hardtanh(input: Tensor, min_val: int | float = -1.0, max_val: int | float = 1.0, inplace: bool = False):
    if min_val > max_val:
        raise ValueError("min_val cannot be greater than max_val")
    if input.is_floating_point():
        return _result(_with_rule("hardtanh", input.clamp(min_val, max_val), input, min_val, max_val), input, inplace)
    _check(input.is_signed() or min_val >= 0, "hardtanh cannot limit an unsigned tensor to a negative number")
    return _result(input.clamp(int(min_val), int(max_val)), input, inplace)


def relu6(input: Tensor, inplace: bool = False):
    return hardtanh(input, 0, 6, inplace)


def threshold(input: Tensor, threshold: int | float, value: int | float, inplace: bool = False):
    result = input.masked_fill(input <= _element(threshold, input.dtype), value)
    if not inplace:
        return result
    # Alone among the activations, it may write to an expanded tensor.
    distinct = tuple([slice(None if stride else 1) for stride in input.stride()])
    input[distinct] = result[distinct]
    return input


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False):
    x = _floating(input, "leaky_relu")
    return _result(_where(x > 0, x, x * negative_slope), input, inplace)


def prelu(input: Tensor, weight: Tensor):
    channels = input.size(1) if input.dim() > 1 else 1
    _check(weight.dtype is input.dtype, "prelu needs an input and a weight of one dtype")
    _check(weight.dim() <= 1 and weight.numel() in (1, channels), "prelu needs one weight, or one for each channel")
    x = _floating(input, "prelu")
    return _result(
        _where(x > 0, x, x * (_along(weight.view(-1), 1, x.dim()) if x.dim() > 1 else weight.view(()))), input
    )


def rrelu(
    input: Tensor, lower: float = 0.125, upper: float = 0.3333333333333333, training: bool = False,
    inplace: bool = False,
):
    _check(lower <= upper, "the lower bound of rrelu must not be above the upper one")
    if not training:
        return leaky_relu(input, (lower + upper) / 2, inplace)
    # Only the elements that need a slope draw one.
    leaks = input <= 0
    slopes = input[leaks].detach().double().uniform_(lower, upper).to(input.dtype)
    return _result(input * input.new_ones(input.shape).masked_scatter(leaks, slopes), input, inplace)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False):
    x = _floating(input, "elu")
    return _result(_with_rule("elu", _where(x > 0, x, x.expm1() * alpha), x, alpha, 1.0), input, inplace)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False):
    _check(alpha != 0, "alpha cannot be 0 for celu")
    x = _floating(input, "celu")
    return _result(_with_rule("elu", _where(x > 0, x, (x / alpha).expm1() * alpha), x, alpha, alpha), input, inplace)


def selu(input: Tensor, inplace: bool = False):
    return _result(elu(_floating(input, "selu"), 1.6732632423543772) * 1.0507009873554805, input, inplace)


def silu(input: Tensor, inplace: bool = False):
    x = input if input.dtype.is_complex else _floating(input, "silu")
    return _result(_with_rule("silu", x / (1 + (-x).exp()), x), input, inplace)


def gelu(input: Tensor, approximate: str = "none"):
    x = _floating(input, "gelu")
    if approximate == "none":
        return _result(_with_rule("gelu", 0.5 * x * (1 + (x * 0.7071067811865476).erf()), x, True), input)
    if approximate == "tanh":
        result = 0.5 * x * (1 + (0.7978845608028654 * (x + 0.044715 * (x * x * x))).tanh())
        return _result(_with_rule("gelu", result, x, False), input)
    raise RuntimeError("approximate argument must be either none or tanh.")


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0):
    x = _floating(input, "softplus")
    result = _where(x * beta > threshold, x, (x * beta).exp().log1p() / beta)
    return _result(_with_rule("softplus", result, x, beta, threshold), input)


def mish(input: Tensor, inplace: bool = False):
    x = _floating(input, "mish")
    return _result(_with_rule("mish", x * x.exp().log1p().tanh(), x), input, inplace)


def logsigmoid(input: Tensor):
    x = _floating(input, "logsigmoid")
    return _result(_with_rule("logsigmoid", x.clamp(max=0) - (-x.abs()).exp().log1p(), x), input)


def hardsigmoid(input: Tensor, inplace: bool = False):
    x = _floating(input, "hardsigmoid")
    return _result(_with_rule("hardsigmoid", (x + 3).clamp(0, 6) / 6, x), input, inplace)


def hardswish(input: Tensor, inplace: bool = False):
    x = _floating(input, "hardswish")
    return _result(_with_rule("hardswish", x * (x + 3).clamp(0, 6) / 6, x), input, inplace)


def hardshrink(input: Tensor, lambd: float = 0.5):
    return input.masked_fill(_floating(input, "hardshrink").abs() <= _element(lambd, input.dtype), 0)


def softshrink(input: Tensor, lambd: float = 0.5):
    x = _floating(input, "softshrink")
    _check(lambd >= 0, "lambd must not be negative")
    limit = _element(lambd, input.dtype)
    return _result(_where(x > limit, x - limit, _where(x < -limit, x + limit, x * 0)), input)


def glu(input: Tensor, dim: int = -1):
    _check(input.dim() > 0, "glu cannot halve a tensor with no dimensions")
    if input.size(dim) % 2:
        raise RuntimeError(f"Halving dimension must be even, but dimension {dim} is size {input.size(dim)}")
    x, half = _floating(input, "glu"), input.size(dim) // 2
    return _result(x.narrow(dim, 0, half) * x.narrow(dim, half, half).sigmoid(), input)


def _class_dim(input, dim):
    """Old code leaves the dimension out, and gets the one that usually held the classes."""
    return dim if dim is not None else 0 if input.dim() in (0, 1, 3) else 1


def softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: _dtype | None = None):
    return input.softmax(_class_dim(input, dim), dtype)


def log_softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: _dtype | None = None):
    return input.log_softmax(_class_dim(input, dim), dtype)


def softmin(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: _dtype | None = None):
    return softmax(-input, dim, dtype=dtype)


def gumbel_softmax(logits: Tensor, tau: float = 1.0, hard: bool = False, eps: float = 1e-10, dim: int = -1):
    soft = ((logits - logits.new_empty(logits.shape).exponential_().log()) / tau).softmax(dim)
    if not hard:
        return soft
    chosen = _positions(soft, _wrap(dim, soft)) == soft.argmax(dim, True)
    return chosen.to(soft.dtype) - soft.detach() + soft


def sigmoid(input: Tensor): return input.sigmoid()
def tanh(input: Tensor): return input.tanh()
def softsign(input: Tensor): return input / (input.abs() + 1)
def tanhshrink(input: Tensor): return input - input.tanh()
def relu_(input: Tensor): return relu(input, True)
def selu_(input: Tensor): return selu(input, True)
def elu_(input: Tensor, alpha: float = 1.0): return elu(input, alpha, True)
def celu_(input: Tensor, alpha: float = 1.0): return celu(input, alpha, True)
def leaky_relu_(input: Tensor, negative_slope: float = 0.01): return leaky_relu(input, negative_slope, True)


def threshold_(input: Tensor, threshold: int | float, value: int | float):
    return _threshold(input, threshold, value, True)


def hardtanh_(input: Tensor, min_val: int | float = -1.0, max_val: int | float = 1.0):
    return hardtanh(input, min_val, max_val, True)


def rrelu_(input: Tensor, lower: float = 0.125, upper: float = 0.3333333333333333, training: bool = False):
    return rrelu(input, lower, upper, training, True)


_threshold = threshold
