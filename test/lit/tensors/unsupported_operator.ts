# RUN: not taper run %s 2>&1 | FileCheck %s
import torch
import torch.nn.functional as F

print("never")
# CHECK-NOT: {{^}}never
torch.sparse_csr_tensor([0], [0], [1.0])
# CHECK: :[[#@LINE-1]]:1: error: {{.*}}'sparse_csr_tensor'
torch.ones(2).to_mkldnn()
# CHECK: :[[#@LINE-1]]:1: error: {{.*}}'to_mkldnn'
F.fractional_max_pool2d(torch.ones(1, 4, 4), 2, 2)
# CHECK: :[[#@LINE-1]]:1: error: {{.*}}'fractional_max_pool2d'
