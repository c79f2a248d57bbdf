"""The current form of weight normalisation."""
from ..modules.module import Module
from ._parameters import _lengths
from .parametrize import register_parametrization


class _WeightNorm(Module):
    def __init__(self, dim: int):
        super().__init__()
        self.dim = dim

    def forward(self, lengths, direction): return direction * (lengths / _lengths(direction, self.dim))
    def right_inverse(self, weight): return _lengths(weight, self.dim), weight


def weight_norm(module, name: str = "weight", dim: int | None = 0):
    def rename_old_keys(state, prefix, *rest):
        if f"{prefix}{name}_g" in state and f"{prefix}{name}_v" in state:
            state[f"{prefix}parametrizations.{name}.original0"] = state.pop(f"{prefix}{name}_g")
            state[f"{prefix}parametrizations.{name}.original1"] = state.pop(f"{prefix}{name}_v")

    module._register_load_state_dict_pre_hook(rename_old_keys)
    return register_parametrization(module, name, _WeightNorm(-1 if dim is None else dim))
