# RUN: taper opt %s --entry Block --input 'float32[1,8,64,64]' | FileCheck %s --check-prefix=LARGE --implicit-check-not=convolve_packed
# RUN: taper opt %s --entry Block --input 'float32[1,8,8,8]' | FileCheck %s --check-prefix=SMALL
# LARGE: tensor.convolve_separable
# SMALL-COUNT-3: tensor.convolve_packed
from torch import nn


class Block(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Conv2d(8, 48, 1), nn.ReLU6(), nn.Conv2d(48, 48, 3, 1, 1, groups=48), nn.Conv2d(48, 8, 1))
