# An int is 64 bits and raises where it would overflow. An integer tensor wraps.
# RUN: taper run --jit=off %s | FileCheck --match-full-lines %s
# RUN: taper run --jit=eager %s | FileCheck --match-full-lines %s
import math

import torch

HIGHEST = 9223372036854775807
LOWEST = -HIGHEST - 1

# CHECK: 9223372036854775807 -9223372036854775808 0
print(2**62 - 1 + 2**62, (-2) ** 63, LOWEST % -1)

# CHECK-COUNT-12: OverflowError
for attempt in [
    lambda: HIGHEST + 1,
    lambda: LOWEST - 1,
    lambda: HIGHEST * 2,
    lambda: LOWEST // -1,
    lambda: -LOWEST,
    lambda: abs(LOWEST),
    lambda: 2**63,
    lambda: 1 << 63,
    lambda: int(1e19),
    lambda: int("9223372036854775808"),
    lambda: sum([HIGHEST, 1]),
    lambda: math.factorial(21),
]:
    try:
        print(attempt())
    except OverflowError:
        print("OverflowError")

# CHECK-NEXT: tensor([-9223372036854775808])
print(torch.tensor([HIGHEST]) + 1)
