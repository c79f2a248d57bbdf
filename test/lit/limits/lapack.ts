# OpenBLAS would wait for ever for its buffers.
# REQUIRES: address-limit
# RUN: ulimit -v 1800000
# RUN: env OMP_NUM_THREADS=2 timeout 300 taper run %s | FileCheck %s --match-full-lines
import torch

kept = []
try:
    while True:
        kept.append(torch.empty(2**23))
except RuntimeError:
    del kept[-3:]
try:
    torch.linalg.inv(torch.eye(300))
except RuntimeError as error:
    # CHECK: not enough memory: OpenBLAS needs {{[0-9]+}} bytes
    print(error)
kept.clear()
# CHECK-NEXT: tensor(300.)
print(torch.linalg.inv(torch.eye(300)).sum())
