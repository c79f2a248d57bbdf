"""The base of the optimisers.

A step computes a parameter's new value and state as new tensors and then copies the value, since a compiled region
cannot write to a tensor from outside. It sees them as vectors, so one kernel serves all shapes.
"""
from collections import defaultdict
from copy import deepcopy
from typing import Any

from .._grad_mode import enable_grad
from .._support import _clear_gradient
from .._tensor import Tensor


def _any(value): return _ops.static.forget(value)
def _tensor(value: Tensor): return value


def _check_at_least_zero(value, name):
    if not value >= 0:
        raise ValueError(f"Invalid {name}: {value}")


def _vector(tensor: Tensor):
    """Being outside compiled code, `as_strided` also keeps the tensor's own shape out of it."""
    dense = (tensor.view_as_real() if tensor.is_complex() else tensor).detach().contiguous()
    return dense.as_strided((dense.numel(),), (1,))


def _shaped(vector: Tensor, like: Tensor):
    start = vector.as_strided(vector.shape, (1,))
    return start.view(like.shape + (2,)).view_as_complex() if like.is_complex() else start.view(like.shape)


def _replace(state: Tensor, vector): state.set_(_shaped(vector, state))


def _loss_of(closure):
    if closure is None:
        return None
    with enable_grad():
        return closure()


class Optimizer:
    defaults: dict[str, Any]
    state: Any
    param_groups: list[dict[str, Any]]

    def __init__(self, params, defaults):
        if isinstance(params, Tensor):
            raise TypeError("params argument given to the optimizer should be an iterable of Tensors or dicts")
        self.defaults = _any(defaults)
        self.state = defaultdict(dict)
        self.param_groups = []
        groups = [_any(each) for each in params]
        if not groups:
            raise ValueError("optimizer got an empty parameter list")
        for group in groups if isinstance(groups[0], dict) else [_any({"params": groups})]:
            self.add_param_group(group)

    def add_param_group(self, param_group):
        group = _any(param_group)
        if not isinstance(group, dict):
            raise TypeError(f"param_group must be a dict, but got {type(group)}")
        given = group["params"]
        if isinstance(given, set):
            raise TypeError("optimizer parameters need to be organized in ordered collections")
        entries = [_any(given)] if isinstance(given, Tensor) else list(given)
        group["params"] = [each[1] if isinstance(each, tuple) else each for each in entries]
        if entries and isinstance(entries[0], tuple):
            group["param_names"] = [each[0] for each in entries]
        known = {id(each) for other in self.param_groups for each in other["params"]}
        for parameter in group["params"]:
            if not isinstance(parameter, Tensor):
                raise TypeError(f"optimizer can only optimize Tensors, but one of the params is {type(parameter)}")
            if not (parameter.is_leaf or parameter.retains_grad):
                raise ValueError("can't optimize a non-leaf Tensor")
            if id(parameter) in known:
                raise ValueError("some parameters appear in more than one parameter group")
        for name, value in self.defaults.items():
            group.setdefault(name, value)
        self.param_groups.append(group)

    def zero_grad(self, set_to_none: bool = True):
        for group in self.param_groups:
            for parameter in group["params"]:
                _clear_gradient(parameter, set_to_none)

    def step(self, closure=None): raise NotImplementedError

    def state_dict(self):
        numbers, groups, state = {}, [], {}
        for group in self.param_groups:
            packed = {name: value for name, value in group.items() if name != "params"}
            packed["params"] = [numbers.setdefault(id(each), len(numbers)) for each in group["params"]]
            groups.append(packed)
        for parameter, own in self.state.items():
            state[numbers[id(parameter)]] = own
        return {"state": _any(state), "param_groups": _any(groups)}

    def load_state_dict(self, state_dict):
        groups, saved = _any(state_dict)["param_groups"], _any(state_dict)["state"]
        if [len(each["params"]) for each in groups] != [len(each["params"]) for each in self.param_groups]:
            raise ValueError("the loaded state dict's parameter groups do not match the optimizer's")
        self.state.clear()
        for group, own in zip(groups, self.param_groups):
            for number, parameter in zip(group["params"], own["params"]):
                for name, value in saved.get(number, {}).items():
                    is_like = isinstance(value, Tensor) and name != "step"
                    self.state[parameter][name] = value.to(parameter, copy=True) if is_like else deepcopy(value)
            own.update({name: value for name, value in group.items() if name != "params"})

    def __repr__(self):
        text = f"{type(self).__name__} ("
        for number, group in enumerate(self.param_groups):
            text += f"\nParameter Group {number}\n"
            text += "".join([f"    {name}: {group[name]}\n" for name in sorted(group) if name != "params"])
        return text + ")"
