# The third tensor takes the first one's place, and the result, which outlives the call, has none.
# RUN: taper opt %s --entry chain --input 'float32[16]' --emit=plan | FileCheck %s
# CHECK:      arena: 128 bytes
# CHECK-NEXT: 0 to 64
# CHECK-NEXT: 64 to 128
# CHECK-NEXT: 0 to 64
# CHECK-NOT:  to
def chain(x):
    return x.cumsum(0).cumsum(0).cumsum(0).cumsum(0)
