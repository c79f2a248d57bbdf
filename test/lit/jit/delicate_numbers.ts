# Where Winograd's method or a folded factor would change a result, the region does without, and stays compiled.
# RUN: taper run --jit=eager --explain %s 2>&1 | FileCheck %s
import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(0)
torch.set_grad_enabled(False)


def count(mask, ones):
    return F.conv2d(mask, ones, padding=1)


# CHECK: counts True
mask, ones = torch.zeros(1, 32, 32, 32), torch.ones(32, 32, 3, 3)
mask[:, :, 5:20, 7:] = 1
wanted = F.conv2d(mask.double(), ones.double(), padding=1)
print("counts", all([torch.equal(count(mask, ones).double(), wanted) for _ in range(8)]))


def convolve(layer, image):
    return layer(image)


# CHECK-NEXT: outliers True True True
layer, agreements = nn.Conv2d(32, 32, 3, padding=1), []
for outlier in (1e5, 1e9, -3e37):
    image = torch.randn(1, 32, 32, 32)
    image[0, 3, 9, 9] = outlier
    wanted = F.conv2d(image.double(), layer.weight.double(), layer.bias.double(), padding=1).float()
    agreements.append(all([torch.allclose(convolve(layer, image), wanted, 1e-4, 1e-4) for _ in range(4)]))
print("outliers", *agreements)


class Scaled(nn.Linear):
    def __init__(self):
        super().__init__(16, 8)
        self.register_buffer("gain", torch.full((8,), float("inf")))

    def forward(self, x):
        return super().forward(x) * self.gain


# CHECK-NEXT: infinite factor True
scaled, x = Scaled(), torch.randn(4, 16)
print("infinite factor", all([bool(scaled(x).isinf().all()) for _ in range(12)]))


def pool(net, images):
    return net(images)


# CHECK-NEXT: one pixel (8, 1, 1, 1)
net = nn.Sequential(nn.Conv2d(4, 4, 3, padding=1), nn.ReLU(), nn.Conv2d(4, 8, 3))
print("one pixel", [pool(net, torch.randn(batch, 4, 3, 3)).stride() for batch in (2, 3, 4)][-1])

# CHECK:      return F.conv2d(mask, ones, padding=1)
# CHECK-NEXT:   computed once
# CHECK-NEXT:   packed: a convolution by Winograd
# CHECK:        packed: a convolution{{$}}
# CHECK:      recompiled: its numbers do not suit Winograd's method
