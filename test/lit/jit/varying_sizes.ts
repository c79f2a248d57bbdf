# A cache that grows and a batch that changes are compiled a few times, and not once for each size.
# RUN: taper run --jit=eager --jit-stats %s 2>&1 | FileCheck %s
# CHECK:      True True
# CHECK-NEXT: jit: {{[1-3]?[0-9]}} regions, {{1?[0-9]}} kernels
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
layer = nn.Linear(8, 8).requires_grad_(False)


def step(x, cache):
    cache = torch.cat([cache, torch.tanh(layer(x))], dim=0)
    return torch.softmax(x @ cache.t() * 0.5, dim=-1) @ cache, cache


def batch(x):
    return F.layer_norm(F.gelu(layer(x)) + x, [8])


x, cache = torch.ones(1, 8), torch.zeros(2, 8)
for _ in range(300):
    x, cache = step(x, cache)
rows = torch.randn(300, 8)
whole = batch(rows)
print(cache.shape == (302, 8), all(torch.allclose(batch(rows[:n]), whole[:n], atol=1e-5) for n in range(2, 300)))
