# DEFINE: %{opt} = taper opt %s --entry
import torch
import torch.nn.functional as F
from torch import nn


# The batch norm is folded into the weights, and the residual and the clamp are the epilogue.
# RUN: %{opt} Residual --input 'float32[1,8,6,6]{288,1,48,8}' | FileCheck %s --check-prefix=FOLDED --implicit-check-not=group
# FOLDED:      tensor.rsqrt
# FOLDED:      tensor.pack_filters
# FOLDED:      [[OUT:%[0-9]+]]: float32[1, 8, 6, 6]{288, 1, 48, 8} = tensor.convolve_packed
# FOLDED-NEXT: return [[OUT]]
# RUN: %{opt} Residual --input 'float32[1,8,6,6]' --emit=dot | FileCheck %s --check-prefix=DOT --implicit-check-not=guard
# DOT: once, from weights
# DOT: tensor.convolve_packed
class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Conv2d(8, 8, 3, padding=1), nn.BatchNorm2d(8))

    def forward(self, x):
        return F.relu6(self.body(x) + x)


# A constant factor is folded too, but not one after a clamp.
# RUN: %{opt} Scaled --input 'float32[9,8]' | FileCheck %s --check-prefix=SCALED
# SCALED:     tensor.div
# SCALED:     tensor.multiply_packed
# SCALED:     group
# SCALED-NOT: tensor.maximum
# SCALED:       tensor.mul
class Scaled(nn.Linear):
    def __init__(self):
        super().__init__(8, 8)

    def forward(self, x):
        return torch.relu(super().forward(x) / 4) * -3


# Sums that are needed as they are keep their clamp apart.
# RUN: %{opt} Shared --input 'float32[9,8]' | FileCheck %s --check-prefix=SHARED
# SHARED: tensor.multiply_packed
# SHARED: tensor.maximum
class Shared(nn.Linear):
    def __init__(self):
        super().__init__(8, 8)

    def forward(self, x):
        y = super().forward(x)
        return y, y.relu()
