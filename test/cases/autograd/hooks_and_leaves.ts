# What the program can ask of one tensor's gradient.
import copy

import torch
from torch import nn
from torch.autograd import grad

x = torch.tensor([1.0, 2.0], requires_grad=True)
y = x * 3
handle = y.register_hook(lambda g: g * 10)
x.register_hook(lambda g: print("leaf", g))
y.sum().backward(retain_graph=True)
handle.remove()
y.sum().backward()
print(x.grad)

# Two leaves never share one gradient, nor the seed's memory.
a, b, seed = torch.zeros(2, requires_grad=True), torch.zeros(2, requires_grad=True), torch.ones(2)
(a + b).backward(seed)
a.grad.mul_(5)
print(a.grad, b.grad, seed)
kept = b.grad
(a * 2 + b).backward(seed, inputs=[b])
print(a.grad, kept, kept is b.grad)

# A gradient lies as its tensor does, and a retained one follows writes.
w = torch.ones(2, 3).t().requires_grad_()
hidden = w * 2
hidden.retain_grad()
hidden.mul_(3)
hidden.sum().backward()
print(w.grad.stride(), w.grad[0], hidden.grad[0], hidden.retains_grad)

# The old way to take a step.
w.data -= 0.5 * w.grad.data
w.grad.data.zero_()
with torch.no_grad():
    w += 1
print(w.detach()[0], w.grad[0], w.is_leaf)

turned = (w * w).t_().unsqueeze_(0)
print(turned.shape, grad(turned[0, 0].sum(), w)[0])
print(grad(x, x, torch.tensor([4.0, 5.0]))[0])

z = torch.tensor([1 + 2j, -1j], requires_grad=True)
(z.abs().sum() + (z * z).real.sum() + torch.fft.fft(z).imag[1]).backward()
print(z.grad)

layer = nn.Linear(2, 1)
layer.bias.requires_grad_(False)
layer(x.detach()).backward()
print(layer.weight.grad, layer.bias.grad, copy.deepcopy(layer).weight.requires_grad)
layer.double()
print(layer.weight.grad.dtype)
layer.zero_grad(set_to_none=False)
print(layer.weight.grad)

with torch.inference_mode():
    print((x * 2).requires_grad)
with torch.no_grad():
    with torch.enable_grad():
        print(grad((x * x).sum(), x)[0])

# A long chain is neither walked nor freed by recursion.
start = torch.tensor(1.0, requires_grad=True)
chain = start
for _ in range(50000):
    chain = chain + 1
print(grad(chain, start)[0])

for wrong in (torch.ones(3), torch.ones(2, dtype=torch.float64)):
    try:
        x.grad = wrong
    except RuntimeError:
        print("it does not fit")
index = torch.tensor([0])
picked = x[index]
index += 1
try:
    picked.backward()
except RuntimeError:
    print("the index has changed")

# A write through `data` is not noticed.
factor = torch.tensor([1.0, 2.0])
product = (x * factor).sum()
factor.data.mul_(10)
print(grad(product, x)[0])
table = nn.Embedding(2, 1, scale_grad_by_freq=True)
table(torch.tensor([1, 1])).sum().backward()
print(table.weight.grad)
