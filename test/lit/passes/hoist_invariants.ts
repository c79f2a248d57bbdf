# The second layer's guards and packing come before the first layer's work.
# RUN: taper opt %s --entry Net --input 'float32[9,8]' | FileCheck %s
# CHECK:     weight float32[4, 16] = guard
# CHECK:     tensor.pack
# CHECK:     tensor.pack
# CHECK:     tensor.multiply_packed
# CHECK-NOT: guard
from torch import nn


class Net(nn.Sequential):
    def __init__(self):
        super().__init__(nn.Linear(8, 16), nn.Tanh(), nn.Linear(16, 4))
