# Twelve heads attending over 256 tokens.
import torch
import torch.nn.functional as F
from torch import Tensor


def run(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(query, key, value)


def make_inputs(variant: int) -> tuple[Tensor, Tensor, Tensor]:
    return torch.randn(1, 12, 256, 64), torch.randn(1, 12, 256, 64), torch.randn(1, 12, 256, 64)
