# NaN, infinities and signed zeros come through fused code as through PyTorch, in full vectors and in tails.
# tolerance: 1e-5
import torch

inf = float("inf")
values = [0.0, -0.0, inf, -inf, float("nan"), 1e-40, -1.0, 200.0, -200.0, 1e30]


def unary(x):
    return [x.exp(), x.log(), x.log1p(), x.expm1(), x.tanh(), x.erf(), x.sin(), x.cos(), x.sigmoid(), x.sqrt(), x.sign()]


def binary(x, y):
    return [torch.maximum(x + 1, y), x.clamp(-1, 1), x * 0, x / y, x // y, x % 3, x > y, x != y, torch.where(x > 0, x, y)]


for copies in [1, 13]:
    x = torch.tensor(values * copies)
    for result in unary(x) + binary(x, torch.tensor(values[::-1] * copies)):
        print(result[-10:].tolist())
    rows = x.view(-1, 5)
    print((rows + 1).amax(1)[-2:], (rows * 2).amin(1)[-2:], (rows * 2).sum(1)[-2:], rows.argmax(1)[-2:])
