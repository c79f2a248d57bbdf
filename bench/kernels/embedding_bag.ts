# Bags of 32 rows from a table too large for the caches.
import torch
from torch import Tensor, nn


def build() -> nn.Module:
    return nn.EmbeddingBag(500000, 64, mode="sum")


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randint(0, 500000, (2048, 32)),)
