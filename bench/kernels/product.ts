# An encoder's widest layer, on 128 tokens.
import torch
from torch import Tensor, nn


def build() -> nn.Module:
    return nn.Linear(384, 1536)


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randn(128, 384),)
