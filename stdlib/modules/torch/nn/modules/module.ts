"""The base of all layers.

A registered value is both in its table, which keeps the order, and in the attribute, which is quick to read. An
attribute that the class does not declare lives in `_undeclared_`. The functions outside the class take their layer as
Any, so that each is compiled once and not once for each class.
"""
from collections import OrderedDict

from ..._devices import device
from ..._dtypes import bfloat16, dtype, float16, float32, float64
from ..._support import _clear_gradient
from ..._tensor import Tensor
from ..parameter import Buffer, Parameter
from ._registry import _Hook, _HookTable, _Registry, _add_hook, _call_with_hooks, _remove
from ._state import _LoadHook, _load, _load_own, _run_load_hooks


def _any(value): return _ops.static.forget(value)
def _tensor(value: Tensor): return value
def _text(value: str): return value
def _dotted(prefix, name): return f"{prefix}.{name}" if prefix else _text(name)


def _store(layer, name: str, value):
    if not _ops.instance.set_named(layer, name, value):
        layer._undeclared_[name] = value


def _parametrized(layer):
    """The names of the tensors that are computed each time that they are read."""
    holder = layer._children_.get("parametrizations")
    return [] if holder is None else list(holder._children_)


def _holds(layer, name: str):
    return bool(hasattr(layer, "_undeclared_") and (name in layer._undeclared_ or name in _parametrized(layer)))


def _look_up(layer, name: str):
    if name in layer._undeclared_:
        return layer._undeclared_[name]
    return layer._children_["parametrizations"]._children_[name]()


def _enter(layer, table, name: str, value):
    for other in (layer._weights_, layer._held_, layer._children_):
        if other is not table and name in other:
            _remove(other, name)
    table[name] = value
    _store(layer, name, value)


def _assign(layer, name: str, value):
    if not hasattr(layer, "_children_"):
        if isinstance(value, (Parameter, Module)) or not _ops.instance.set_named(layer, name, value):
            raise AttributeError(f"cannot assign '{name}' before Module.__init__() call")
    elif isinstance(value, Parameter):
        _enter(layer, layer._weights_, name, value)
    elif name in layer._weights_:
        if value is not None:
            raise TypeError(
                f"cannot assign '{type(value).__name__}' as parameter '{name}' (torch.nn.Parameter or None expected)"
            )
        _enter(layer, layer._weights_, name, value)
    elif isinstance(value, Module) or name in layer._children_:
        if value is not None and not isinstance(value, Module):
            raise TypeError(
                f"cannot assign '{type(value).__name__}' as child module '{name}' (torch.nn.Module or None expected)"
            )
        _enter(layer, layer._children_, name, value)
    elif isinstance(value, Buffer):
        layer.register_buffer(name, value._data, value._persistent)
    elif name in layer._held_:
        if value is not None and not isinstance(value, Tensor):
            raise TypeError(
                f"cannot assign '{type(value).__name__}' as buffer '{name}' (torch.Tensor or None expected)"
            )
        _enter(layer, layer._held_, name, value)
    else:
        _store(layer, name, value)


def _register(layer, table, name: str, value):
    if not name or "." in name:
        raise KeyError(f"a name must not be empty or contain '.', but it is '{name}'")
    if name not in table and (name in layer._undeclared_ or _ops.instance.has_named(layer, name)):
        raise KeyError(f"attribute '{name}' already exists")
    _enter(layer, table, name, value)


def _add_layers(layer, prefix, seen, found):
    """`seen` is None to keep a shared layer each time that it occurs."""
    if seen is not None:
        if id(layer) in seen:
            return
        seen.add(id(layer))
    found.append((prefix, layer))
    for name, child in layer._children_.items():
        if child is not None:
            _add_layers(child, _dotted(prefix, name), seen, found)


def _named_layers(root, prefix, is_distinct):
    found = []
    _add_layers(root, prefix, set() if is_distinct else None, found)
    return found


def _named_tensors(root, of_buffers, prefix, recurse, is_distinct):
    found, seen = [], set()
    for path, layer in _named_layers(root, prefix, is_distinct) if recurse else [(prefix, root)]:
        for name, tensor in (layer._held_ if of_buffers else layer._weights_).items():
            if tensor is not None and not (is_distinct and id(tensor) in seen):
                seen.add(id(tensor))
                found.append((_dotted(path, name), _tensor(tensor)))
    return found


def _named_children(layer):
    distinct = {}
    for name, child in layer._children_.items():
        if child is not None:
            distinct.setdefault(id(child), (_text(name), child))
    return list(distinct.values())


def _own_state(layer):
    own = {name: tensor for name, tensor in layer._weights_.items() if tensor is not None}
    own.update(
        {name: tensor for name, tensor in layer._held_.items() if tensor is not None and name not in layer._unsaved_}
    )
    return own


def _gather_state(layer, destination, prefix, keep_vars):
    layer._save_to_state_dict(destination, prefix, keep_vars)
    for name, child in layer._children_.items():
        if child is not None:
            child.state_dict(destination=destination, prefix=f"{prefix}{name}.", keep_vars=keep_vars)


def _train(layer, mode):
    layer.training = mode
    for _, child in _named_children(layer):
        child.train(mode)


def _convert(layer, function, recurse):
    for _, child in _named_children(layer) if recurse else []:
        child._apply(function)
    for tensor in layer._weights_.values():
        if tensor is not None:
            tensor.data = function(tensor.detach())
            if tensor.grad is not None:
                tensor.grad = function(tensor.grad.detach())
    for name, tensor in list(layer._held_.items()):
        if tensor is not None:
            _enter(layer, layer._held_, name, function(tensor))


def _indented(text): return text.replace("\n", "\n  ")


def _describe(layer):
    extra = layer.extra_repr()
    children = [f"({name}): {_indented(repr(child))}" for name, child in layer._children_.items()]
    lines = (extra.split("\n") if extra else []) + children
    if len(lines) <= 1 and not children:
        return f"{layer._get_name()}({extra})"
    return layer._get_name() + "(\n  " + "\n  ".join(lines) + "\n)"


def _find(root, target, table_of, kind):
    path, _, name = target.rpartition(".")
    layer = root.get_submodule(path)
    if name not in table_of(layer):
        raise AttributeError(f"{layer._get_name()} has no {kind} `{name}`")
    return table_of(layer)[name]


class Module:
    __slots__ = (
        "training", "_weights_", "_held_", "_children_", "_unsaved_", "_undeclared_", "_before_hooks_", "_after_hooks_",
        "_is_hooked_", "_load_hooks_",
    )

    def __init__(self): _initialise(_any(self))
    def __setattr__(self, name: str, value): _assign(_any(self), name, _any(value))
    def __repr__(self): return _describe(_any(self))
    def _enter(self, table, name, value): _enter(_any(self), table, name, _any(value))
    def _holds_(self, name): return _holds(_any(self), name)
    def _own_state(self): return _own_state(_any(self))
    def _get_name(self): return ("Parametrized" if _parametrized(_any(self)) else "") + type(self).__name__
    def extra_repr(self): return ""

    def __call__(self, *args, **kwargs):
        if self._is_hooked_:
            return _call_with_hooks(_any(self), _any(args), _any(dict(kwargs)))
        # A hook may be meant to supply the arguments, so a call with none is checked as it runs.
        if len(args) == 0 and _ops.static.stays_empty(kwargs):
            return _ops.static.unsure(self).forward()
        return self.forward(*args, **kwargs)

    def forward(self, *args, **kwargs):
        raise NotImplementedError(f'Module [{self._get_name()}] is missing the required "forward" function')

    def __getattr__(self, name: str):
        if not self._holds_(name):
            # A scripted module has this method, though `hasattr` does not find it on one that is not.
            if name == "save":
                return _any(self)._save_
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return _look_up(_any(self), name)

    def _save_(self, f, _extra_files=None):
        from ...jit._saving import save

        save(self, f, _extra_files)

    def __delattr__(self, name: str):
        if not _ops.instance.has_named(self, name) and name not in self._undeclared_:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        for table in (self._weights_, self._held_, self._children_):
            _remove(table, name)
        self._forget(name)

    def _forget(self, name):
        self._unsaved_.discard(name)
        if not _ops.instance.clear_named(self, name):
            del self._undeclared_[name]

    @property
    def _parameters(self): return _Registry(self, self._weights_)

    @property
    def _buffers(self): return _Registry(self, self._held_)

    @property
    def _forward_hooks(self): return _HookTable(self._after_hooks_)

    @property
    def _forward_pre_hooks(self): return _HookTable(self._before_hooks_)

    @property
    def _modules(self): return _Registry(self, self._children_)

    @_modules.setter
    def _modules(self, value):
        replacement = dict(value)
        for name in list(self._children_):
            delattr(self, name)
        self._modules.update(replacement)

    def register_parameter(self, name: str, param: Tensor | None):
        if param is not None and not isinstance(param, Parameter):
            raise TypeError(f"cannot assign a plain tensor to parameter '{name}' (torch.nn.Parameter or None required)")
        _register(_any(self), self._weights_, name, _any(param))

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True):
        _register(_any(self), self._held_, name, _any(tensor))
        self._unsaved_.discard(name) if persistent else self._unsaved_.add(name)

    def add_module(self, name: str, module):
        if module is not None and not isinstance(module, Module):
            return _ops.static.reject("{} is not a Module subclass", module)
        _register(_any(self), self._children_, name, _any(module))

    register_module = add_module

    def register_forward_pre_hook(self, hook, *, prepend: bool = False, with_kwargs: bool = False):
        _store(_any(self), "_is_hooked_", _any(True))
        return _add_hook(self._before_hooks_, _Hook(hook, with_kwargs), prepend)

    def register_forward_hook(
        self, hook, *, prepend: bool = False, with_kwargs: bool = False, always_call: bool = False,
    ):
        _store(_any(self), "_is_hooked_", _any(True))
        return _add_hook(self._after_hooks_, _Hook(hook, with_kwargs, always_call), prepend)

    def register_load_state_dict_pre_hook(self, hook): return self._register_load_state_dict_pre_hook(hook, True)

    def _register_load_state_dict_pre_hook(self, hook, with_module: bool = False):
        return _add_hook(self._load_hooks_, _LoadHook(_any(hook), with_module), False)

    def named_modules(self, memo=None, prefix: str = "", remove_duplicate: bool = True):
        return iter(_named_layers(_any(self), prefix, remove_duplicate))

    def named_parameters(self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True):
        return iter(_named_tensors(_any(self), False, prefix, recurse, remove_duplicate))

    def named_buffers(self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True):
        return iter(_named_tensors(_any(self), True, prefix, recurse, remove_duplicate))

    def named_children(self): return iter(_named_children(_any(self)))
    def children(self): return iter([child for _, child in _named_children(_any(self))])
    def modules(self): return iter([layer for _, layer in self.named_modules()])

    def parameters(self, recurse: bool = True):
        return iter([tensor for _, tensor in self.named_parameters("", recurse)])

    def buffers(self, recurse: bool = True): return iter([tensor for _, tensor in self.named_buffers("", recurse)])
    def get_parameter(self, target: str): return _find(_any(self), target, lambda layer: layer._weights_, "parameter")
    def get_buffer(self, target: str): return _find(_any(self), target, lambda layer: layer._held_, "buffer")

    def get_submodule(self, target: str):
        layer = _any(self)
        for name in target.split(".") if target else []:
            if layer._children_.get(name) is None:
                raise AttributeError(f"{layer._get_name()} has no submodule `{name}`")
            layer = layer._children_[name]
        return layer

    def set_submodule(self, target: str, module):
        path, _, name = target.rpartition(".")
        setattr(self.get_submodule(path), name, module)

    def _save_to_state_dict(self, destination, prefix, keep_vars):
        for name, tensor in self._own_state().items():
            destination[prefix + name] = tensor if keep_vars else tensor.detach()

    def state_dict(self, *, destination=None, prefix: str = "", keep_vars: bool = False):
        state = OrderedDict() if destination is None else destination
        _gather_state(_any(self), _any(state), prefix, keep_vars)
        return state

    def _load_from_state_dict(
        self, state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs,
    ):
        given = _any((state_dict, prefix, local_metadata, strict, missing_keys, unexpected_keys, error_msgs))
        _run_load_hooks(_any(self), given)
        assigns = local_metadata.get("assign_to_params_buffers", False)
        _load_own(_any(self), state_dict, prefix, assigns, missing_keys, unexpected_keys, error_msgs)

    def load_state_dict(self, state_dict, strict: bool = True, assign: bool = False):
        return _load(self, state_dict, strict, assign)

    def train(self, mode: bool = True):
        _train(_any(self), mode)
        return self

    def eval(self): return self.train(False)

    def apply(self, fn):
        for _, child in _named_children(_any(self)):
            child.apply(fn)
        _any(fn)(self)
        return self

    def requires_grad_(self, requires_grad: bool = True):
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True):
        for parameter in self.parameters():
            _clear_gradient(parameter, set_to_none)

    def _apply(self, fn, recurse: bool = True):
        _convert(_any(self), _any(fn), recurse)
        return self

    def to(self, *args, memory_format=None, **kwargs):
        sample = Tensor().to(*args, **kwargs)
        wanted = sample.dtype
        moves = any([isinstance(given, (str, device, Tensor)) for given in (*args, *kwargs.values())]) or sample.is_cuda
        converts = any([isinstance(given, (dtype, Tensor)) for given in (*args, *kwargs.values())])
        if converts and not wanted.is_floating_point and not wanted.is_complex:
            raise TypeError(
                f"nn.Module.to only accepts floating point or complex dtypes, but got desired dtype={wanted}"
            )

        def convert(tensor):
            is_inexact = tensor.is_floating_point() or tensor.is_complex()
            order = memory_format if tensor.dim() in (4, 5) else None
            own = wanted if converts and is_inexact else None
            return tensor.to(sample.device if moves else None, own, memory_format=order)

        return self._apply(convert)

    def _to_float(self, wanted):
        return self._apply(lambda tensor: tensor.to(wanted) if tensor.is_floating_point() else tensor)

    def type(self, dst_type): return self._apply(lambda tensor: tensor.type(dst_type))
    def float(self): return self._to_float(float32)
    def double(self): return self._to_float(float64)
    def half(self): return self._to_float(float16)
    def bfloat16(self): return self._to_float(bfloat16)
    def compile(self, **options): pass
    def share_memory(self): return self
    def cpu(self): return self._apply(lambda tensor: tensor.cpu())
    def cuda(self, device=None): return self._apply(lambda tensor: tensor.cuda(device))


def _initialise(layer):
    for name in ("_weights_", "_held_", "_children_", "_undeclared_"):
        _ops.instance.set_named(layer, name, {})
    _ops.instance.set_named(layer, "_unsaved_", set())
    for name in ("_before_hooks_", "_after_hooks_", "_load_hooks_"):
        _ops.instance.set_named(layer, name, [])
    _ops.instance.set_named(layer, "_is_hooked_", False)
    _ops.instance.set_named(layer, "training", True)
