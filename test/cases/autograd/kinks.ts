# Where a function has no slope, or its formula overflows, the gradient is PyTorch's.
# tolerance: 1e-4
import torch
import torch.nn.functional as F
from torch.autograd import grad


def slope(function, values):
    x = torch.tensor(values, requires_grad=True)
    print(grad(function(x).sum(), x)[0] + 0.0)


edges = [-200.0, -3.0, -1.0, 0.0, 1.0, 3.0, 6.0, 200.0]
slope(F.relu, edges)
slope(F.relu6, edges)
slope(lambda x: x.clamp(-1, 1), edges)
slope(lambda x: x.maximum(torch.zeros(8)), edges)
slope(F.elu, edges)
slope(F.silu, edges)
slope(F.mish, edges)
slope(F.gelu, edges)
slope(F.softplus, edges)
slope(F.logsigmoid, edges)
slope(F.hardswish, edges)
slope(F.hardsigmoid, edges)
slope(F.leaky_relu, edges)
slope(lambda x: F.binary_cross_entropy_with_logits(x, torch.ones(8)), edges)
slope(lambda x: F.smooth_l1_loss(x, torch.zeros(8)), edges)
slope(lambda x: x.logaddexp(torch.zeros(8)), edges)
slope(lambda x: x.norm(), [0.0, 0.0])
slope(lambda x: x.std(), [1.0, 1.0])
slope(lambda x: F.normalize(x, dim=0) * 1e-12, [0.0, 0.0])
slope(lambda x: torch.cdist(x, x), [[0.0, 1.0], [3.0, 5.0]])
slope(lambda x: x.max(), [2.0, 2.0, 1.0])
slope(lambda x: x.max(0).values, [2.0, 2.0, 1.0])
slope(lambda x: F.max_pool1d(x[None], 2), [2.0, 2.0, 1.0, 1.0])
slope(lambda x: x.prod(), [2.0, 0.0, 3.0])
slope(lambda x: x.cumprod(0), [2.0, 0.0, 3.0, 0.0])
slope(lambda x: x ** 0 + x ** 2.5, [0.0, 4.0])
slope(lambda x: torch.linalg.det(x), [[1.0, 2.0], [2.0, 4.0]])
slope(lambda x: F.embedding(torch.tensor([0, 1, 1]), x, padding_idx=0), [[1.0], [2.0]])
slope(lambda x: (x + torch.tensor([0.0, -1e999, 0.0])).softmax(0)[0], [1.0, 2.0, 3.0])
slope(torch.sinc, [0.0, 0.5])
slope(torch.special.log_ndtr, [-20.0, 0.0, 25.0])
for extreme in ("amax", "amin"):
    index = torch.tensor([0, 0, 0, 1])
    slope(lambda x: torch.zeros(3).scatter_reduce(0, index, x, extreme, include_self=False), [1.0, 3.0, 3.0, 2.0])
slope(lambda x: torch.ones(2).scatter_reduce(0, torch.tensor([0, 0, 1, 1]), x, "prod"), [2.0, 0.0, 3.0, 4.0])
slope(lambda x: F.embedding(torch.tensor([0, 1, 1]), x, scale_grad_by_freq=True), [[1.0], [2.0]])
slope(lambda x: F.ctc_loss(x.log(), torch.tensor([1]), [3], [1]), [[0.5, 0.5], [0.25, 0.75], [0.875, 0.125]])
