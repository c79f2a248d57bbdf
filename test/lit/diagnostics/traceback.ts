# A traceback has the user's lines and none of the library's, whichever tier met the error.
# RUN: not taper run --jit=off %s 2>&1 | FileCheck %s
# RUN: not taper run --jit=eager %s 2>&1 | FileCheck %s
import torch


def combine(a, b):
    doubled = a * 2
    return doubled + b


for size in [3, 3, 2]:
    combine(torch.ones(3), torch.ones(size))

# CHECK:      Traceback (most recent call last):
# CHECK-NEXT:   File "{{.*}}traceback.ts", line 13, in <module>
# CHECK-NEXT:     combine(torch.ones(3), torch.ones(size))
# CHECK-NEXT:   File "{{.*}}traceback.ts", line 9, in combine
# CHECK-NEXT:     return doubled + b
# CHECK-NEXT: RuntimeError: The size of tensor a (3) must match the size of tensor b (2)
