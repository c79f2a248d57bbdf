# Registration, hooks, conversion and checkpoints.
# tolerance: 2e-4
import copy
import tempfile
from collections import OrderedDict

import torch
from safetensors.torch import load_file, save_file
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(OrderedDict(fc=nn.Linear(3, 4), norm=nn.BatchNorm1d(4), drop=nn.Dropout(0.2)))
        self.heads = nn.ModuleDict({name: nn.Linear(4, 1, bias=False) for name in "ab"})
        self.gains = nn.ParameterList([torch.ones(1), torch.zeros(1)])
        self.register_buffer("calls", torch.tensor(0))
        self.register_buffer("scratch", torch.zeros(1), persistent=False)

    def forward(self, x, head="a"):
        self.calls += 1
        return self.heads[head](self.body(x)) * self.gains[0]


torch.manual_seed(0)
net, x = Net(), torch.randn(5, 3)
print(net, list(net.state_dict()), [name for name, _ in net.named_buffers()], sep="\n")
print(net(x).detach().flatten(), net.body.norm.running_mean)
print(net.eval().body.drop.training, net(x, head="b").detach().flatten(), net.calls)

seen = []
handles = [
    net.body.fc.register_forward_pre_hook(lambda layer, inputs: inputs[0] * 0),
    net.body.register_forward_hook(lambda layer, inputs, output: seen.append(output.shape)),
    net.register_forward_hook(lambda layer, inputs, output: output.sum().detach()),
]
print(net(x), seen)
for handle in handles:
    handle.remove()
print(net(x).shape)

twin = copy.deepcopy(net).apply(lambda layer: nn.init.zeros_(layer.weight) if isinstance(layer, nn.Linear) else None)
print(twin(x).abs().sum().item(), net(x).abs().sum().item() > 0, {each.dtype for each in twin.double().parameters()}, twin.calls.dtype)

with tempfile.TemporaryDirectory() as folder:
    save_file(net.state_dict(), f"{folder}/net.safetensors")
    state = load_file(f"{folder}/net.safetensors")
print(twin.to(torch.float32).load_state_dict(state), torch.equal(twin(x), net(x)))
del state["heads.a.weight"]
state["extra"] = torch.ones(1)
print(twin.load_state_dict(state, strict=False))
state["body.fc.bias"] = torch.ones(7)
try:
    twin.load_state_dict(state)
except RuntimeError as error:
    print(error)

conv = nn.utils.weight_norm(nn.Conv1d(2, 3, 2))
print([name for name, _ in conv.named_parameters()], conv(x.t()[:2]).detach()[0])
print([name for name, _ in nn.utils.remove_weight_norm(conv).named_parameters()], conv(x.t()[:2]).detach()[0])
