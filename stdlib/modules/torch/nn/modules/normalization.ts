"""Normalisations that keep no statistics between calls."""
from ..._support import Ints, _ints
from .. import functional as _F
from ._parts import _parameter_if, _reset_affine
from .module import Module


class LayerNorm(Module):
    def __init__(
        self, normalized_shape: Ints, eps: int | float = 1e-05, elementwise_affine: bool = True, bias: bool = True,
        device=None, dtype=None,
    ):
        super().__init__()
        self.normalized_shape = _ints(normalized_shape)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        self.register_parameter("weight", _parameter_if(elementwise_affine, self.normalized_shape, device, dtype))
        self.register_parameter(
            "bias", _parameter_if(elementwise_affine and bias, self.normalized_shape, device, dtype)
        )
        self.reset_parameters()

    def reset_parameters(self): _reset_affine(self.weight, self.bias)
    def forward(self, input): return _F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self):
        affine = f"elementwise_affine={self.elementwise_affine}, bias={self.bias is not None}"
        return f"{self.normalized_shape}, eps={self.eps}, {affine}"


class RMSNorm(Module):
    def __init__(
        self, normalized_shape: Ints, eps: int | float | None = None, elementwise_affine: bool = True, device=None,
        dtype=None,
    ):
        super().__init__()
        self.normalized_shape = _ints(normalized_shape)
        self.eps = eps
        self.elementwise_affine = elementwise_affine
        self.register_parameter("weight", _parameter_if(elementwise_affine, self.normalized_shape, device, dtype))
        self.reset_parameters()

    def reset_parameters(self): _reset_affine(self.weight, None)
    def forward(self, x): return _F.rms_norm(x, self.normalized_shape, self.weight, self.eps)

    def extra_repr(self):
        return f"{self.normalized_shape}, eps={self.eps}, elementwise_affine={self.elementwise_affine}"


class GroupNorm(Module):
    def __init__(
        self, num_groups: int, num_channels: int, eps: int | float = 1e-05, affine: bool = True, device=None,
        dtype=None, *, bias: bool = True,
    ):
        super().__init__()
        if num_channels % num_groups:
            raise ValueError(f"num_channels ({num_channels}) must be divisible by num_groups ({num_groups})")
        self.num_groups = num_groups
        self.num_channels = num_channels
        self.eps = eps
        self.affine = affine
        self.register_parameter("weight", _parameter_if(affine, (num_channels,), device, dtype))
        self.register_parameter("bias", _parameter_if(affine and bias, (num_channels,), device, dtype))
        self.reset_parameters()

    def reset_parameters(self): _reset_affine(self.weight, self.bias)
    def forward(self, input): return _F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)

    def extra_repr(self):
        has_bias = self.bias is not None
        return f"{self.num_groups}, {self.num_channels}, eps={self.eps}, affine={self.affine}, bias={has_bias}"


class LocalResponseNorm(Module):
    def __init__(self, size: int, alpha: int | float = 1e-4, beta: int | float = 0.75, k: int | float = 1.0):
        super().__init__()
        self.size = size
        self.alpha = alpha
        self.beta = beta
        self.k = k

    def forward(self, input): return _F.local_response_norm(input, self.size, self.alpha, self.beta, self.k)
    def extra_repr(self): return f"{self.size}, alpha={self.alpha}, beta={self.beta}, k={self.k}"
