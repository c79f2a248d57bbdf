# DEFINE: %{opt} = taper opt %s --entry
import torch
import torch.nn.functional as F
from torch import nn


# RUN: %{opt} Gated --input 'float32[9,8]' | FileCheck %s --check-prefix=WIDER --implicit-check-not=multiply_packed
# WIDER: float32[9, 32] = tensor.multiply_packed
class Gated(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate, self.value = nn.Linear(8, 16), nn.Linear(8, 16, bias=False)

    def forward(self, x):
        return self.gate(x).sigmoid() * self.value(x)


# RUN: %{opt} Stepped --input 'float32[5,2,8]' | FileCheck %s --check-prefix=TALLER --implicit-check-not=multiply_packed
# TALLER: float32[5, 2, 8] = tensor.multiply_packed
class Stepped(nn.Linear):
    def __init__(self):
        super().__init__(8, 8)

    def forward(self, frames):
        state = torch.zeros(2, 8)
        for frame in frames:
            state = F.linear(frame, self.weight, self.bias).tanh() * state.cos()
        return state
