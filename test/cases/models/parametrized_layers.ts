# Weights that are computed when read, and checkpoints whose keys are renamed as they load.
# tolerance: 2e-4
import copy

import torch
from torch import nn
from torch.nn.utils import parametrize
from torch.nn.utils.parametrizations import weight_norm


class Symmetric(nn.Module):
    def forward(self, x): return x.triu() + x.triu(1).T


class Renaming(nn.Module):
    def __init__(self):
        super().__init__()
        self.inner = nn.Linear(1, 1, bias=False)
        self._register_load_state_dict_pre_hook(self.rename)

    def rename(self, state, prefix, *rest):
        state[prefix + "inner.weight"] = state.pop(prefix + "old")


torch.manual_seed(0)
torch.set_grad_enabled(False)
net = nn.Sequential(weight_norm(nn.Conv1d(2, 3, 2)), nn.Linear(2, 2))
parametrize.register_parametrization(net[1], "weight", Symmetric())
x = torch.randn(1, 2, 3)
print(net, net(x), net[1].weight)
net[0].parametrizations.weight.original0.mul_(2)
print(net[0].weight[0], copy.deepcopy(net)(x))
parametrize.remove_parametrizations(net[0], "weight")
print(nn.DataParallel(net)(x), list(nn.DataParallel(net).state_dict()), parametrize.is_parametrized(net[0]))

renaming, normalised = Renaming(), weight_norm(nn.Linear(2, 1, bias=False))
print(renaming.load_state_dict({"old": torch.ones(1, 1)}), renaming.inner.weight.data)
print(normalised.load_state_dict({"weight_g": torch.ones(1, 1), "weight_v": torch.ones(1, 2)}), normalised.weight)
