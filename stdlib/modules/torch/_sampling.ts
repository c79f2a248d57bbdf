"""Random values that depend on a tensor. Each function is also a method of Tensor."""
from ._random import rand_like, randn_like
from ._tensor import Tensor


def uniform_(input: Tensor, a: float = 0.0, b: float = 1.0): return input.copy_(rand_like(input) * (b - a) + a)
def normal_(input: Tensor, mean: float = 0.0, std: float = 1.0): return input.copy_(randn_like(input) * std + mean)
