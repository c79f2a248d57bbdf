from enum import Enum

import torch
from torch import Tensor


class Color(Enum):
    RED = 1
    GREEN = 2


def brighten(pixels: Tensor, color: Color) -> Tensor:
    gain = 2.0 if color is Color.RED else 0.5
    return torch.tanh(pixels * gain + 0.1)


pixels = torch.arange(6).float().reshape(2, 3) / 5
for color in Color:
    print(color, brighten(pixels, color), sep="\n")
