# A layer at batch 1, with weights too large for the caches.
import torch
from torch import Tensor, nn


def build() -> nn.Module:
    return nn.Linear(4096, 8192)


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randn(1, 4096),)
