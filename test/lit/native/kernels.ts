# The loop launches its kernel from native code. With another shape it misses, and the tensor tier takes over.
# RUN: taper run --jit=blocking --jit-stats %s 2>&1 | FileCheck %s
# CHECK: tensor([0.9524, 0.9524]) tensor([0.9524, 0.9524, 0.9524])
# CHECK: kernels, 9{{[0-9][0-9][0-9][0-9][0-9]}} launches, {{.*}} 1 native units
import torch


def settle(state, steps):
    push = torch.ones_like(state)
    for _ in range(steps):
        state = torch.tanh(state * 0.9 + push)
    return state


print(settle(torch.zeros(2), 1000000), settle(torch.zeros(3), 100))
