"""Loading a dictionary of tensors into layers."""
from typing import NamedTuple

from ..._grad_mode import no_grad
from ..._tensor import Tensor
from ..parameter import Parameter


class _IncompatibleKeys(NamedTuple):
    missing_keys: list
    unexpected_keys: list

    def __repr__(self):
        if not self.missing_keys and not self.unexpected_keys:
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys})"


class _LoadHook:
    def __init__(self, function, with_module):
        self.function = function
        self.with_module = with_module


def _run_load_hooks(layer, arguments):
    for hook in list(layer._load_hooks_):
        hook.function(layer, *arguments) if hook.with_module else hook.function(*arguments)


def _load_own(layer, state, prefix, assigns, missing, unexpected, errors):
    own = layer._own_state()
    for name, tensor in own.items():
        key = prefix + name
        if key not in state:
            missing.append(key)
            continue
        given = state[key]
        if not isinstance(given, Tensor):
            errors.append(
                f'While copying the parameter named "{key}", expected torch.Tensor but received {type(given)}'
            )
        elif given.shape != tensor.shape and not (tensor.dim() == 0 and given.shape == (1,)):
            errors.append(f"size mismatch for {key}: copying a param with shape {given.shape} from checkpoint, "
                          f"the shape in current model is {tensor.shape}.")
        elif assigns:
            setattr(layer, name, Parameter(given, tensor.requires_grad) if isinstance(tensor, Parameter) else given)
        else:
            with no_grad():
                tensor.copy_(given.reshape(tensor.shape))
    for key in state:
        if key.startswith(prefix):
            name, dot, _ = key[len(prefix):].partition(".")
            if name not in (layer._children_ if dot else own):
                unexpected.append(key)


def _load_tree(layer, state, prefix, options, missing, unexpected, errors):
    layer._load_from_state_dict(state, prefix, options, True, missing, unexpected, errors)
    for name, child in layer._children_.items():
        if child is not None:
            inner = f"{prefix}{name}."
            part = {key: value for key, value in state.items() if key.startswith(inner)}
            _load_tree(child, _ops.static.forget(part), inner, options, missing, unexpected, errors)


def _load(layer, state_dict, strict, assigns):
    missing, unexpected, errors = [], [], []
    options = {"assign_to_params_buffers": assigns}
    _load_tree(
        _ops.static.forget(layer), _ops.static.forget(dict(state_dict)), "", options, missing, unexpected, errors
    )
    for kind, keys in (("Unexpected", unexpected), ("Missing", missing)):
        if strict and keys:
            errors.insert(0, f"{kind} key(s) in state_dict: " + ", ".join([f'"{key}"' for key in keys]) + ". ")
    if errors:
        raise RuntimeError(f"Error(s) in loading state_dict for {type(layer).__name__}:\n\t" + "\n\t".join(errors))
    return _IncompatibleKeys(missing, unexpected)
