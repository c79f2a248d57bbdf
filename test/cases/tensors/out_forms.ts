# `out=` stores into the tensor that is given, resizes it if need be, and returns it.
# tolerance: 2e-4
import torch
import torch.nn.functional as F

x = torch.tensor([[4.0, 1.0], [2.0, 3.0]])
for call in [
    lambda out: torch.add(x, 1, alpha=2, out=out),
    lambda out: torch.exp(x, out=out),
    lambda out: torch.clamp(x, max=2, out=out),
    lambda out: torch.where(x > 2, x, -x, out=out),
    lambda out: torch.sum(x, 0, out=out),
    lambda out: torch.cumsum(x, 1, out=out),
    lambda out: torch.matmul(x, x, out=out),
    lambda out: torch.addmm(x, x, x, beta=0.5, out=out),
    lambda out: torch.cat([x, x], 1, out=out),
    lambda out: torch.stack([x[0], x[1]], 1, out=out),
    lambda out: torch.gather(x, 1, torch.tensor([[1], [0]]), out=out),
    lambda out: torch.index_select(x, 0, torch.tensor([1]), out=out),
    lambda out: torch.tril(x, out=out),
    lambda out: torch.zeros(3, out=out),
    lambda out: torch.arange(1, 4, out=out),
    lambda out: torch.linalg.inv(x, out=out),
    lambda out: torch.fft.irfft(x, out=out),
    lambda out: torch.special.ndtr(x, out=out),
    lambda out: F.normalize(x, out=out),
]:
    target = torch.empty(0)
    print(call(target) is target, target.dtype, [round(each, 4) for each in target.flatten().tolist()])

values, places = torch.empty(0), torch.empty(0, dtype=torch.int64)
print(torch.max(x, 1, out=(values, places)).values is values, values, places)
print(torch.sort(x, out=(values, places)).indices is places, values, places)
print(torch.topk(x, 1, 0, out=(values, places))[0], places)

# A view is written through, an input may be the output, and a wider dtype is kept.
whole = torch.zeros(2, 4)
torch.mul(x, x, out=whole[:, ::2])
torch.neg(whole, out=whole)
print(whole, torch.add(x, x, out=torch.empty(2, 2, dtype=torch.float64)))
print(torch.gt(x, 2, out=torch.empty(2, 2)), torch.full((2,), 2.5, out=torch.empty(2, dtype=torch.float64)))

torch.manual_seed(0)
print(torch.rand(2, out=torch.empty(0, dtype=torch.float64)), torch.randn(2, out=torch.empty(2)))
print(torch.eye(2, out=torch.empty(0, dtype=torch.int64)), torch.linspace(0, 1, 4, out=torch.empty(0, dtype=torch.float64)).tolist())

for refused in [
    lambda: torch.div(x, 2, out=torch.empty(2, 2, dtype=torch.int64)),
    lambda: torch.add(x, x, out=torch.empty(1).expand(2, 2)),
    lambda: torch.gather(x, 0, torch.zeros(2, 2, dtype=torch.int64), out=x),
    lambda: torch.add(x.clone().requires_grad_(), 1, out=torch.empty(2, 2)),
]:
    try:
        refused()
    except RuntimeError:
        print("refused")
