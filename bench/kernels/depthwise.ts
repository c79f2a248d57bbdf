# A depthwise convolution from a MobileNet.
import torch
from torch import Tensor, nn


def build() -> nn.Module:
    return nn.Conv2d(144, 144, 3, padding=1, groups=144)


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randn(1, 144, 56, 56),)
