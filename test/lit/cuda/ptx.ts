# REQUIRES: nvrtc
# RUN: taper opt %s --emit=ptx --entry softmax --input 'cuda.float32[4096,512]' | FileCheck %s --implicit-check-not=.local
# CHECK:         .target sm_
# CHECK-COUNT-4: ld.global.nc.v4.{{.}}32
# CHECK-NOT:     ld.global
# CHECK:         shfl.sync.bfly
# CHECK-COUNT-4: st.global.v4.{{.}}32
def softmax(x):
    return x.softmax(-1)
