# Kernels too large for the caches stream their results, whether or not the rows are aligned.
# tolerance: 1e-4
import torch


def normalise(x):
    gate, value = (x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6)).chunk(2, dim=-1)
    return gate.sigmoid() * value, x[:, 1:] > 0


torch.manual_seed(0)
for columns in [2048, 2080, 2050]:
    result, mask = normalise(torch.randn(2100, columns))
    print(result.double().abs().mean().item(), result[-1, -3:].tolist(), mask.sum().item())
