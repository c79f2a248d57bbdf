# The first convolution of a ResNet.
import torch
from torch import Tensor, nn


def build() -> nn.Module:
    return nn.Conv2d(3, 64, 7, stride=2, padding=3)


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randn(1, 3, 224, 224),)
