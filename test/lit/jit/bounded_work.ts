# RUN: env TAPER_CACHE_MB=0 taper run --jit=eager --explain --jit-stats %s 2>&1 | FileCheck %s
import torch


# A sliding window is not packed again at each of its places.
# CHECK: return (queries @ window.t()).relu()
# CHECK: not fused: matmul
def score(queries, window):
    return (queries @ window.t()).relu()


# A repeated stencil becomes a few small kernels, which its steps share.
# CHECK: jit: {{[0-9]+}} regions, {{[2-9]}} kernels
def diffuse(x):
    for _ in range(100):
        x = (x + x.roll(1, 0) + x.roll(-1, 1)) / 3
    return x


def main(table, queries):
    for start in range(60):
        window = table[start : start + 32]
        for _ in range(3):
            score(queries, window)
    diffuse(queries)


main(torch.ones(100, 64), torch.ones(16, 64))
