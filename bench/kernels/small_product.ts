# A layer whose weights stay in the second-level cache.
import torch
from torch import Tensor, nn


def build() -> nn.Module:
    return nn.Linear(128, 256)


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randn(64, 128),)
