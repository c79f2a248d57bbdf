# Generators do not end a region, and a result that is ignored is still computed.
# RUN: taper run --jit=eager --jit-stats %s 2>&1 | FileCheck %s
# CHECK: jit: 2 regions, 2 kernels, 51 launches, 0 fallbacks
import torch


def work(x):
    first = next(part for part in (x.cos(), x.sin()))
    return sum(first * power for power in (2, 3))


def ignore(x):
    work(x)


ones = torch.ones(4)
for _ in range(50):
    ignore(ones)
