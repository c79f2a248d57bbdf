"""Affine layers."""
import math as _math

from ..._creation import empty as _empty
from .. import functional as _F, init as _init
from ..parameter import Parameter
from ._parts import _parameter_if
from .module import Module


class Identity(Module):
    def __init__(self, *args, **kwargs): super().__init__()
    def forward(self, input): return input


def _bound(fan_in): return 1 / _math.sqrt(fan_in) if fan_in else 0.0


class Linear(Module):
    def __init__(self, in_features: int, out_features: int, bias: bool = True, device=None, dtype=None):
        super().__init__()
        self.in_features = in_features
        self.out_features = out_features
        self.weight = Parameter(_empty(out_features, in_features, device=device, dtype=dtype))
        self.register_parameter("bias", _parameter_if(bias, (out_features,), device, dtype))
        self.reset_parameters()

    def reset_parameters(self):
        _init.kaiming_uniform_(self.weight, _math.sqrt(5))
        if self.bias is not None:
            _init.uniform_(self.bias, -_bound(self.weight.size(1)), _bound(self.weight.size(1)))

    def forward(self, input): return _F.linear(input, self.weight, self.bias)

    def extra_repr(self):
        return f"in_features={self.in_features}, out_features={self.out_features}, bias={self.bias is not None}"


class NonDynamicallyQuantizableLinear(Linear):
    """The name under which attention prints its last projection."""


class Bilinear(Module):
    def __init__(
        self, in1_features: int, in2_features: int, out_features: int, bias: bool = True, device=None, dtype=None
    ):
        super().__init__()
        if in1_features <= 0:
            raise ValueError(f"in1_features must be positive, but it is {in1_features}")
        self.in1_features = in1_features
        self.in2_features = in2_features
        self.out_features = out_features
        self.weight = Parameter(_empty(out_features, in1_features, in2_features, device=device, dtype=dtype))
        self.register_parameter("bias", _parameter_if(bias, (out_features,), device, dtype))
        self.reset_parameters()

    def reset_parameters(self):
        for parameter in self.parameters():
            _init.uniform_(parameter, -_bound(self.in1_features), _bound(self.in1_features))

    def forward(self, input1, input2): return _F.bilinear(input1, input2, self.weight, self.bias)

    def extra_repr(self):
        sizes = f"in1_features={self.in1_features}, in2_features={self.in2_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"
