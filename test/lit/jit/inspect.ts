# RUN: taper run --jit=blocking --explain %s 2>&1 | FileCheck %s --check-prefix=EXPLAIN
# RUN: taper run --jit=blocking --profile %s 2>&1 | FileCheck %s --check-prefix=PROFILE
# RUN: taper run --jit=blocking --trace %t.json %s && python3 -m json.tool %t.json | FileCheck %s --check-prefix=TRACE
# RUN: not taper run --trace %t.missing/trace.json %s 2>&1 | FileCheck %s --check-prefix=NO-FOLDER
# RUN: cp %s %t.ts && not taper run --trace %t.ts %t.ts 2>&1 | FileCheck %s --check-prefix=OWN-FILE && cmp %s %t.ts
# RUN: taper run --jit=off --explain %s 2>&1 | FileCheck %s --check-prefix=OFF
# RUN: taper compare %s 2>&1 | FileCheck %s --check-prefix=AGREES
# RUN: not taper compare --min-sqnr 200 %s 2>&1 | FileCheck %s --check-prefix=DIVERGES
import torch
from torch import nn

torch.manual_seed(0)
layer = nn.Linear(64, 64).requires_grad_(False)


# EXPLAIN:      inspect.ts:[[@LINE+16]]: y = torch.relu(layer(x))
# EXPLAIN-NEXT:   computed once, from weights: pack
# EXPLAIN-NEXT:   packed: a matrix product, with a bias and a clamp
# EXPLAIN-NEXT:   recompiled: float32[64, 64] is now float32[32, 64]
# EXPLAIN-NEXT: z = torch.tanh(y) * 2
# EXPLAIN-NEXT:   fused: tanh, mul, with lines [[@LINE+13]], [[@LINE+14]]
# EXPLAIN:        a region ends: the elements of a tensor are not known
# EXPLAIN:        not fused: scan, since it has a kernel of its own
# PROFILE:      ms share line
# PROFILE:      {{[0-9.]+ +[0-9.]+%}} {{.*}}inspect.ts:[[@LINE+7]] y = torch.relu(layer(x))
# PROFILE:      ms share calls kernel
# PROFILE:      4000 {{.*}}inspect.ts:[[@LINE+10]] scan
# TRACE:        "traceEvents"
# TRACE:        "name": "fused tanh, mul, 2 x sum, div, sub, lt"
# NO-FOLDER:    error: cannot write {{.*}}trace.json
def work(x):
    y = torch.relu(layer(x))
    z = torch.tanh(y) * 2
    z = z - z.mean(1, keepdim=True)
    if z.sum() > 1e9:
        print("large")
    return z.cumsum(1) + 1


for rows in (64, 32):
    x = torch.randn(rows, 64)
    for _ in range(2000):
        work(x)

# AGREES:   {{1[0-9][0-9]\.[0-9] +[0-9.]+e-0[6-9]}} 1.0000{{.*}} 2000 {{.*}} float32[64, 64] sub z = z - z.mean
# AGREES:   All {{[0-9]+}} values agree.
# DIVERGES: {{^}}> {{.*}} float32[64, 64] sub z = z - z.mean
# DIVERGES: {{^}}! {{.*}} float32[32, 64] sub
# DIVERGES: The first to diverge is the float32[64, 64] sub at
# OWN-FILE: error: the trace would overwrite the program
# OFF:      not compiled: compiling is switched off
