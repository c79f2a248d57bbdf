# A number in a tensor is made on the GPU, where it fuses with its users.
# RUN: taper opt %s --entry shifted --input 'cuda.float32[8]' | FileCheck %s
# CHECK:     group
# CHECK:     cuda.float32[] = tensor.convert
# CHECK:     tensor.mul
# CHECK-NOT: group
import torch


def shifted(x):
    return x * torch.full([], 3.0) + 1
