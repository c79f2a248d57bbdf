# A convolution from the middle of a ResNet.
import torch
from torch import Tensor, nn


def build() -> nn.Module:
    return nn.Conv2d(128, 128, 3, padding=1)


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randn(1, 128, 28, 28),)
