"""Affine maps."""
from ..._tensor import Tensor


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None):
    product = input @ weight.t()
    return product if bias is None else product + bias
