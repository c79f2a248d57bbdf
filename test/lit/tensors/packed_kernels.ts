# The kernels that only compiled regions reach, against float64: packed products, Winograd's tiles, and attention.
# RUN: taper run --jit=eager %s | FileCheck --match-full-lines %s
# RUN: env TAPER_MAX_ISA=avx2 OMP_NUM_THREADS=3 taper run --jit=eager %s | FileCheck --match-full-lines %s
# RUN: env TAPER_MAX_ISA=sse2 taper run --jit=eager %s | FileCheck --match-full-lines %s
# RUN: taper run --jit=eager --explain %s 2>&1 | FileCheck --check-prefix=METHODS %s
# CHECK:      products []
# CHECK-NEXT: convolutions []
# CHECK-NEXT: separable []
# CHECK-NEXT: attention []
# CHECK-NEXT: not finite True
# METHODS-DAG: packed: a matrix product, with a bias and a residual and a clamp
# METHODS-DAG: Winograd's 2 x 2 tiles
# METHODS-DAG: Winograd's 4 x 4 tiles
# METHODS-DAG: packed: a depthwise convolution, with
# METHODS-DAG: row by row with its 1 x 1 neighbours
import random

import torch
import torch.nn.functional as F
from torch import nn

random.seed(0)
torch.manual_seed(0)
torch.set_grad_enabled(False)


def agrees(got, wanted):
    return got.shape == wanted.shape and bool((got - wanted).abs().max() <= 5e-5 * (1 + wanted.abs().max()))


def weight(*sizes):
    return nn.Parameter(torch.randn(sizes))


def linear(x, matrix, bias, residual):
    return torch.relu(F.linear(x, matrix, bias) + residual)


def convolution(x, filters, bias, residual, padding, groups):
    return torch.relu(F.conv2d(x, filters, bias, 1, padding, 1, groups) + residual)


def separable(x, before, filters, after, bias, stride):
    wide = x if before is None else F.relu6(F.conv2d(x, before))
    y = F.conv2d(wide, filters, bias, stride, filters.size(2) // 2, 1, len(bias)).relu()
    return y if after is None else F.conv2d(y, after) + x[:, :, ::stride, ::stride]


wrong = []
for rows, depth, columns in [(1, 5, 3), (1, 130, 515), (2, 64, 100), (3, 33, 40), (7, 2500, 17), (50, 96, 130), (301, 9, 24)]:
    operands = [torch.randn(rows, depth), weight(columns, depth), weight(columns), torch.randn(rows, columns)]
    if not agrees(linear(*operands), linear(*[each.double() for each in operands])):
        wrong.append((rows, depth, columns))
print("products", wrong)

for batch, inputs, outputs, height, width, padding, groups in [
    (1, 64, 64, 21, 23, 1, 1),
    (2, 67, 50, 18, 13, 0, 1),
    (1, 200, 210, 10, 9, 1, 1),
    (1, 128, 130, 7, 7, 1, 1),
    (3, 40, 72, 5, 3, 2, 1),
    (1, 35, 35, 9, 11, 1, 35),
]:
    sums = (batch, outputs, height + 2 * padding - 2, width + 2 * padding - 2)
    x, filters = torch.randn(batch, inputs, height, width), weight(outputs, inputs // groups, 3, 3)
    operands = [x, filters, weight(outputs), torch.randn(sums)]
    wanted = convolution(*[each.double() for each in operands], padding, groups)
    if not agrees(convolution(*operands, padding, groups), wanted):
        wrong.append(sums)
print("convolutions", wrong)

for inputs, wide, side, stride, has_after in [(8, 48, 3, 1, True), (5, 43, 3, 2, True), (35, 35, 5, 1, True), (9, 40, 7, 2, False)]:
    before = weight(wide, inputs, 1, 1) if inputs != wide else None
    after = weight(inputs, wide, 1, 1) if has_after else None
    operands = [torch.randn(2, inputs, 51, 37), before, weight(wide, 1, side, side), after, weight(wide)]
    wanted = separable(*[None if each is None else each.double() for each in operands], stride)
    if not agrees(separable(*operands, stride), wanted):
        wrong.append((inputs, wide))
print("separable", wrong)

for _ in range(60):
    queries, keys, width = (random.choice([1, 2, 5, 16, 25, 49, 70]) for _ in range(3))
    q, k, v = (torch.randn(2, length, 3, width).transpose(1, 2) for length in (queries, keys, keys))
    causal = random.random() < 0.3
    mask = torch.randn(2, 1, queries, keys) if not causal and random.random() < 0.5 else None
    wide = None if mask is None else mask.double()
    wanted = F.scaled_dot_product_attention(q.double(), k.double(), v.double(), wide, is_causal=causal)
    if not agrees(F.scaled_dot_product_attention(q, k, v, mask, is_causal=causal), wanted):
        wrong.append((queries, keys, width))
print("attention", wrong)

# Winograd's method would spread an infinity over its tile.
image, filters = torch.randn(1, 64, 20, 20), weight(64, 64, 3, 3)
image[0, 3, 9, 9] = float("inf")
print("not finite", int((~F.conv2d(image, filters, None, 1, 1).isfinite()).sum()) == 64 * 9)
