# DEFINE: %{opt} = taper opt %s --input 'float32[8]' --entry
import torch
import torch.nn.functional as F
from torch import nn


# RUN: %{opt} invariant | FileCheck %s --check-prefix=ONCE --implicit-check-not=tensor.scan
# ONCE: tensor.scan
def invariant(x):
    total = x
    for _ in range(4):
        total = total * x.cumsum(0)
    return total


# The caller could write to one and not the other.
# RUN: %{opt} twins | FileCheck %s --check-prefix=TWICE
# TWICE-COUNT-2: tensor.scan
def twins(x):
    return x.cumsum(0), x.cumsum(0)
