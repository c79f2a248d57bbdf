# The float32 kernels against the float64 loops, at sizes on both sides of each of their tiles, panels and slabs.
# RUN: taper run --jit=off %s | FileCheck --match-full-lines %s
# RUN: env TAPER_MAX_ISA=avx2 OMP_NUM_THREADS=3 taper run --jit=off %s | FileCheck --match-full-lines %s
# RUN: env TAPER_MAX_ISA=sse2 taper run --jit=off %s | FileCheck --match-full-lines %s
# CHECK:         products []
# CHECK-NEXT:    convolutions []
# CHECK-NEXT:    transposes []
# CHECK-COUNT-6: True
import random

import torch
import torch.nn.functional as F

random.seed(0)
torch.manual_seed(0)
SIZES = [1, 2, 3, 5, 7, 8, 13, 16, 17, 31, 48, 64, 65, 100, 150]


def agrees(got, wanted):
    return got.shape == wanted.shape and bool((got - wanted).abs().max() <= 2e-5 * (1 + wanted.abs().max()))


def matrix(batch, rows, columns):
    form = random.randrange(4)
    if form == 0:
        return torch.randn(batch + (columns, rows)).mT
    return torch.randn(batch + (rows + 1, columns * form + 1))[..., 1:, 1::form] if form < 3 else torch.randn(batch + (rows, columns))


wrong = []
for _ in range(300):
    rows, depth, columns = random.choice(SIZES + [300]), random.choice(SIZES + [700, 2500]), random.choice(SIZES)
    a, b = matrix(random.choice([(), (), (3,), (2, 1)]), rows, depth), matrix(random.choice([(), (), (3,)]), depth, columns)
    if not agrees(a @ b, a.double() @ b.double()):
        wrong.append((a.shape, a.stride(), b.shape, b.stride()))
print("products", wrong)

for _ in range(250):
    rank, groups = random.choice([1, 2, 2, 2, 3]), random.choice([1, 1, 1, 2, 20, 35])
    inputs, outputs = (1, random.choice([1, 1, 1, 2])) if groups > 2 else (random.choice(SIZES[:12]), random.choice(SIZES[:13]))
    kernel = random.choice([[1] * rank, [3] * rank, [random.choice([3, 5, 7]) if groups > 2 else 3] * rank, [random.randint(1, 4) for _ in range(rank)]])
    stride, dilation, padding = random.choice([1, 1, 2, 3]), random.choice([1, 1, 1, 2]), random.choice([0, 1, 1, 2])
    x = torch.randn([random.choice([1, 2]), inputs * groups] + [2 * each + random.randint(-1, 3 if rank == 3 else 14) for each in kernel])
    if random.random() < 0.4:
        x = x.movedim(1, -1).contiguous().movedim(-1, 1)
    weight, bias = torch.randn([outputs * groups, inputs] + kernel), torch.randn(outputs * groups)
    convolve = [F.conv1d, F.conv2d, F.conv3d][rank - 1]
    wanted = convolve(x.double(), weight.double(), bias.double(), stride, padding, dilation, groups)
    if not agrees(convolve(x, weight, bias, stride, padding, dilation, groups), wanted):
        wrong.append((x.shape, weight.shape, stride, padding, dilation, groups))
print("convolutions", wrong)

for _ in range(100):
    x = torch.randn([random.choice(SIZES[:12]) for _ in range(3)]).permute(random.sample(range(3), 3))
    if not torch.equal(x.contiguous(), x.double().contiguous().float()):
        wrong.append((x.shape, x.stride()))
print("transposes", wrong)

large = torch.randn(520, 530)
print(agrees(large @ large.t(), large.double() @ large.double().t()))
for length in [1, 2, 97, 134, 400]:
    signal = torch.randn(2, length)
    angles = torch.outer(torch.arange(length), torch.arange(length)).double() * (-2 * torch.pi / length)
    print(agrees(torch.fft.fft(signal), signal.cdouble() @ torch.polar(angles * 0 + 1, angles)))
