"""Tensors of a layer that are computed from others each time that they are read."""
from ..._tensor import Tensor
from ..modules.container import ModuleDict, ModuleList
from ..modules.module import _parametrized
from ..parameter import Parameter


class ParametrizationList(ModuleList):
    def __init__(self, first, original: Tensor):
        super().__init__([first])
        stored = _ops.static.forget(
            first.right_inverse(original.detach()) if hasattr(first, "right_inverse") else original
        )
        parts = (
            {"original": stored}
            if isinstance(stored, Tensor)
            else {f"original{at}": stored[at] for at in range(len(stored))}
        )
        for name, part in parts.items():
            if isinstance(original, Parameter):
                self.register_parameter(name, Parameter(part, original.requires_grad))
            else:
                self.register_buffer(name, part)

    def forward(self):
        values = [*self._weights_.values(), *self._held_.values()]
        for step in self._children_.values():
            values = [step(*values)]
        return values[0]


def is_parametrized(module, tensor_name: str | None = None):
    names = _parametrized(_ops.static.forget(module))
    return len(names) > 0 if tensor_name is None else tensor_name in names


def register_parametrization(module, tensor_name: str, parametrization, *, unsafe: bool = False):
    layer = _ops.static.forget(module)
    parametrization.train(layer.training)
    if is_parametrized(layer, tensor_name):
        layer._children_["parametrizations"][tensor_name].append(parametrization)
        return module
    if layer._weights_.get(tensor_name) is None and layer._held_.get(tensor_name) is None:
        raise ValueError(f"the module has no parameter or buffer named '{tensor_name}'")
    steps = ParametrizationList(parametrization, getattr(layer, tensor_name))
    delattr(layer, tensor_name)
    if not is_parametrized(layer):
        layer.add_module("parametrizations", ModuleDict())
    layer._children_["parametrizations"][tensor_name] = steps
    return module


def remove_parametrizations(module, tensor_name: str, leave_parametrized: bool = True):
    layer = _ops.static.forget(module)
    if not is_parametrized(layer, tensor_name):
        raise ValueError(f"the module does not have a parametrization on {tensor_name}")
    steps = layer._children_["parametrizations"].pop(tensor_name)
    if not is_parametrized(layer):
        delattr(layer, "parametrizations")
    value = steps() if leave_parametrized else steps.original
    if steps._weights_:
        layer.register_parameter(
            tensor_name, Parameter(value, any([each.requires_grad for each in steps._weights_.values()]))
        )
    else:
        layer.register_buffer(tensor_name, value)
    return module
