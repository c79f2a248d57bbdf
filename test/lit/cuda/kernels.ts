# DEFINE: %{cuda} = taper opt %s --emit=cuda --entry
import torch.nn.functional as F


# A thread moves sixteen bytes at a time, and computes float16 in float32.
# RUN: %{cuda} pointwise --input 'cuda.float16[512,768]' --input 'cuda.float16[768]' | FileCheck %s --check-prefix=WIDE
# WIDE:     using Index = uint32;
# WIDE:     if (item >= 49152) return;
# WIDE:     Pack<float16, 8>::at(in0 + (768*i0 + i1));
# WIDE:     Pack<float16, 8>::at(in1 + (i1));
# WIDE:     convert<float32>
# WIDE:     Pack<float16, 8>::at(out2 + (768*i0 + i1)) =
# WIDE-NOT: __global__
#
# RUN: %{cuda} pointwise --input 'float32[7,3]' --input 'float32[3]' | FileCheck %s --check-prefix=ODD
# ODD-NOT: Pack
# ODD:     out2[3*i0 + i1] =
#
# RUN: %{cuda} pointwise --input 'float32[65536,65536]' --input 1.0 | FileCheck %s --check-prefix=HUGE
# HUGE: using Index = uint64;
def pointwise(x, bias):
    return (x + bias).relu()


# One kernel, with a warp for each row. The exponentials stay in registers.
# RUN: %{cuda} softmax --input 'cuda.float32[4096,512]' | FileCheck %s --check-prefix=SOFTMAX
# SOFTMAX:         __global__
# SOFTMAX:         float32 row{{[0-9]}}[4][4];
# SOFTMAX-COUNT-2: acrossAdjacent<32, 256>
# SOFTMAX-NOT:     {{__global__|scale}}
#
# A few long rows are shared among many blocks.
# RUN: %{cuda} softmax --input 'cuda.float32[8,262144]' | FileCheck %s --check-prefix=LONG
# LONG: if (item >= 2048)
def softmax(x):
    return x.softmax(-1)


# A longer row gets several warps.
# RUN: %{cuda} norm --input 'cuda.bfloat16[4096,4096]' --input 'cuda.bfloat16[4096]' | FileCheck %s --check-prefix=NORM
# NORM:         __global__
# NORM-COUNT-2: acrossAdjacent<128, 256>
# NORM:         Pack<bfloat16, 8>::at(out
# NORM-NOT:     __global__
def norm(x, weight):
    return F.layer_norm(x, [x.size(-1)], weight)


# Adjacent threads read adjacent columns.
# RUN: %{cuda} columns --input 'cuda.float32[1000,4096]' | FileCheck %s --check-prefix=COLUMNS
# COLUMNS:     item = Index(blockIdx.x) * 32 + threadIdx.x % 32;
# COLUMNS:     in0[i0 + 4096*i1]
# COLUMNS:     acrossSpaced
# COLUMNS-NOT: __global__
#
# RUN: %{cuda} columns --input 'cuda.float32[100000,64]' | FileCheck %s --check-prefix=TALL
# TALL: if (item >= 16000)
# TALL: i0 = item % 64;
# TALL: nest1(
def columns(x):
    return (x * x).sum(0)


# RUN: %{cuda} total --input 'cuda.float32[10000000]' | FileCheck %s --check-prefix=TOTAL
# TOTAL: acrossAdjacent<1024, 1024>
# TOTAL: temporary{{[0-9]}}[i0] =
# TOTAL: nest1(
def total(x):
    return (x * x).sum()
