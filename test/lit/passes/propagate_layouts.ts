# The channels stay last through pooling, resizing and `cat`. Only the result is copied into the order that it would have.
# RUN: taper opt %s --entry Net --input 'float32[1,8,20,20]' | FileCheck %s
# CHECK:     [[FIRST:%[0-9]+]]: float32[1, 16, 20, 20]{6400, 1, 320, 16} = tensor.convolve_packed
# CHECK-NOT: {{^  %[0-9]+: float32\[1, (16|32), 20, 20\] =}}
# CHECK:     float32[1, 16, 20, 20]{6400, 1, 320, 16} = tensor.convolve_packed
# CHECK:     float32[1, 16, 20, 20] = tensor.convert
import torch
import torch.nn.functional as F
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Conv2d(8, 16, 1), nn.Conv2d(32, 16, 1)

    def forward(self, x):
        y = F.silu(self.first(x))
        blurred = F.interpolate(F.max_pool2d(y, 2), scale_factor=2.0, mode="bilinear")
        return self.second(torch.cat([y, blurred], 1))
