# Layers built on PyTorch's private bases, torchvision's layers, and hooks removed through their table.
# tolerance: 2e-4
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.modules.conv import _ConvNd
from torch.nn.modules.utils import _pair
from torchvision.ops import FrozenBatchNorm2d, StochasticDepth


class BinaryConv(_ConvNd):
    def __init__(self, inputs, outputs, size):
        super().__init__(inputs, outputs, _pair(size), _pair(1), _pair(0), _pair(1), False, _pair(0), 1, True, "zeros")

    def forward(self, x): return F.conv2d(x, self.weight.sign(), self.bias, self.stride, self.padding)


torch.manual_seed(0)
net = nn.Sequential(BinaryConv(1, 2, 2), FrozenBatchNorm2d(2), StochasticDepth(0.5, "row"))
net[0].register_forward_hook(lambda layer, inputs, output: print(output.shape))
print(net, net(torch.rand(3, 1, 2, 3)).detach().flatten(1))
net[0]._forward_hooks.clear()
print(net.eval()(torch.ones(1, 1, 2, 2)).detach().flatten())
