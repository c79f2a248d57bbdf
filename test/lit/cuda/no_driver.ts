# UNSUPPORTED: driver
# RUN: taper run %s | FileCheck %s
import torch

# CHECK: False 0
print(torch.cuda.is_available(), torch.cuda.device_count())
try:
    torch.ones(2).cuda()
except RuntimeError as error:
    # CHECK-NEXT: {{CUDA driver was not found|is for the CPU alone}}
    print(error)
