# DEFINE: %{opt} = taper opt %s --input 'float32[8]' --entry
import torch
import torch.nn.functional as F
from torch import nn


# RUN: %{opt} Decay | FileCheck %s --check-prefix=KEPT
# KEPT:      once
# KEPT-NEXT:   tensor.exp
# KEPT:      group
# KEPT-NEXT:   tensor.mul
class Decay(nn.Module):
    def __init__(self):
        super().__init__()
        self.rate = nn.Parameter(torch.ones(8))

    def forward(self, x):
        return x * self.rate.exp()


# The caller could write to what it is given.
# RUN: %{opt} Exposed | FileCheck %s --check-prefix=FRESH --implicit-check-not=once
# FRESH: tensor.exp
class Exposed(Decay):
    def forward(self, x):
        return x + 1, self.rate.exp()
