# tolerance: 2e-4
import torch
import torch.nn.functional as F

torch.manual_seed(7)
x = torch.randn(2, 3, 4)
row = x[0, 0] * 3
for function in [F.relu, F.relu6, F.gelu, F.silu, F.mish, F.elu, F.softplus, F.leaky_relu, F.hardswish, F.hardsigmoid]:
    print(function(row))
print(F.gelu(row, approximate="tanh"), F.logsigmoid(row), F.hardtanh(row), F.normalize(x[0]))
print(F.layer_norm(x, [4], row, row)[1], F.rms_norm(x, (3, 4))[0], F.linear(x, x[1], row[:3])[0])
print(x.var(), x.std(1, unbiased=False), x.var((0, 2), keepdim=True), x.norm(), x.norm(1, dim=-1), x.prod(0)[0])
print(x.softmax(1)[0], x.log_softmax(-1)[1], x.logsumexp((0, 1)), x.argmin(), x.argmax(1), x.max(), x.min(2))
values, indices = x.max(dim=0)
print(values[0], indices[0], x.max(1, keepdim=True).values.shape, (x > 0).any(2), (x > -3).all())
print(x[0].tril(), x[0].triu(1), torch.eye(2, 3), torch.linspace(0, 1, 5), torch.arange(1, 2, 0.25), torch.arange(5, 0, -2))
print(x[0] @ x[1].T, x @ row, row @ row, torch.bmm(x, x.mT)[1], torch.outer(row, row[:2]), (x.long() @ x.long().mT)[0])
print(x.flatten(1).shape, x.unflatten(2, (2, 2)).stride(), x.permute(2, 0, 1).shape, x[:, :1].squeeze().shape)
print([part.shape for part in x.split([1, 3], 2) + x.chunk(2, 1) + x.unbind(0)], row[:2].repeat(2, 2), x.narrow(2, -2, 1)[0])
print(row.round(decimals=1), row.frac(), row.lerp(row * 2, 0.25), 2**row, row**-2, (row / 0).nan_to_num(0.0, 1.0, -1.0))
print(torch.div(row, 2, rounding_mode="floor"), torch.allclose(row, row + 1e-9), torch.equal(row, row * 2))
print((x.transpose(0, 2) + 1).stride(), x.mT.clone().stride(), torch.zeros_like(x.mT).stride(), x.mT.contiguous().stride())
print(torch.logaddexp(row, row.roll(1)), torch.logaddexp(row / 0, row / 0), torch.var_mean(x, (0, 2)), F.glu(x)[0])
print(x.roll((1, -1), (0, 2))[0], x[0].roll(5), F.pad(x[0], (1, -2, 0, 1), value=7), F.group_norm(x.mT, 2, row, row)[1])
