# A number is a constant until it is seen to change, and then an operand of one more kernel.
# RUN: taper run --jit=eager --jit-stats %s 2>&1 | FileCheck %s
# CHECK:      tensor([9900., 9900.])
# CHECK-NEXT: jit: 3 regions, 3 kernels, 101 launches, 1 fallbacks
import torch

total = torch.zeros(2)
for step in range(100):
    total = total + step * 2.0
print(total)
