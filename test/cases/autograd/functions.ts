# Operators with derivatives of their own.
import torch
from torch import Tensor
from torch.autograd import Function, grad
from torch.autograd.function import once_differentiable


class Cube(Function):
    @staticmethod
    def forward(ctx, x: Tensor, scale: float) -> Tensor:
        ctx.save_for_backward(x, None)
        ctx.scale = scale
        return x ** 3 * scale

    @staticmethod
    def backward(ctx, g: Tensor):
        x, nothing = ctx.saved_tensors
        print(ctx.needs_input_grad, nothing)
        return g * 3 * x * x * ctx.scale, None


class Exp(Function):
    @staticmethod
    def forward(x):
        return x.exp()

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(output)

    @staticmethod
    def backward(ctx, g):
        return g * ctx.saved_tensors[0]


class Reverse(Function):
    @staticmethod
    def forward(ctx, x):
        return x

    @staticmethod
    @once_differentiable
    def backward(ctx, g):
        return -g


class Sorted(Function):
    @staticmethod
    def forward(ctx, x, y):
        values, order = x.sort()
        ctx.mark_non_differentiable(order)
        ctx.save_for_backward(order)
        return values, order, y * 2

    @staticmethod
    def backward(ctx, of_values, of_order, of_double):
        (order,) = ctx.saved_tensors
        print(of_double)
        return torch.zeros_like(of_values).index_add(0, order, of_values), of_double * 2


class Doubled(Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x)
        return x.mul_(2)

    @staticmethod
    def backward(ctx, g):
        return g * 2


class Wrong(Function):
    @staticmethod
    def forward(ctx, x, kind):
        ctx.kind = kind
        return x.clone()

    @staticmethod
    def backward(ctx, g):
        if ctx.kind == "raises":
            raise KeyError("mine")
        return (g, None, g) if ctx.kind == "count" else (torch.ones(7), None)


x = torch.tensor([2.0, -1.0, 0.5], requires_grad=True)
(first,) = grad(Cube.apply(x, 0.5).sum(), x, create_graph=True)
print(first.detach(), grad(first.sum(), x)[0])
(first,) = grad(Exp.apply(x).sum(), x, create_graph=True)
print(grad(first.sum(), x)[0])
print(grad((Reverse.apply(x) * x).sum(), x)[0], x.is_leaf)
(first,) = grad(Reverse.apply(x).square().sum(), x, create_graph=True)
try:
    first.sum().backward()
except RuntimeError:
    print("only once", first.detach())
values, order, double = Sorted.apply(x, x)
print(order.requires_grad, grad((values * torch.arange(3)).sum(), x)[0])
y = x * 1
print(Doubled.apply(y) is y, grad(y.sum(), x)[0])
with torch.no_grad():
    print(Cube.apply(x, 1.0).requires_grad)
print(Cube.apply(x.detach(), 1.0).requires_grad)
for kind in ("count", "shape", "raises"):
    try:
        Wrong.apply(x, kind).sum().backward()
    except (RuntimeError, KeyError) as error:
        print(kind, type(error).__name__, torch.is_grad_enabled(), x.grad)
