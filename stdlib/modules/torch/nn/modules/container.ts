"""Layers that hold other layers, or parameters."""
from ..._tensor import Tensor
from ..parameter import Parameter
from .module import Module, _any, _indented


def _position(index: int, length):
    if not -length <= index < length:
        raise IndexError(f"index {index} is out of range")
    return index + length if index < 0 else index


class _Series(Module):
    """Its submodules by position. Its loops take no generator, so compiled code can follow them."""

    def __len__(self): return len(self._children_)
    def __iter__(self): return iter(self._layers())
    def __reversed__(self): return iter(self._layers()[::-1])
    def __setitem__(self, index: int, module): setattr(self, self._name_at(index), module)
    def __iadd__(self, other): return self.extend(other)
    def _layers(self): return list(_table(self).values())
    def _name_at(self, index): return list(_table(self))[_position(index, len(self))]
    def _at(self, index): return _ops.dict.value_at(_table(self), _position(index, len(self)))
    def _has(self, cursor): return cursor < len(_table(self))
    def _item(self, cursor): return _ops.dict.value_at(_table(self), cursor)
    def _after(self, cursor): return cursor + 1

    def _renumber(self, layers):
        self._modules = {str(index): layer for index, layer in enumerate(layers)}

    def __delitem__(self, index):
        layers = self._layers()
        del layers[index]
        self._renumber(layers)

    def insert(self, index: int, module):
        layers = self._layers()
        layers.insert(index, module)
        self._renumber(layers)
        return self

    def pop(self, key):
        layer = self[key]
        del self[key]
        return layer

    def append(self, module):
        self.add_module(str(len(self)), module)
        return self

    def extend(self, modules):
        for module in list(modules):
            self.append(module)
        return self


def _table(series): return _dictionary(series._children_)
def _dictionary(table: dict): return table


class Sequential(_Series):
    def __init__(self, *args):
        super().__init__()
        if len(args) == 1 and isinstance(args[0], dict):
            for name, module in _any(args[0]).items():
                self.add_module(name, module)
        else:
            self.extend(_any(args))

    def __getitem__(self, index):
        return type(self)(dict(list(_table(self).items())[index])) if isinstance(index, slice) else self._at(index)

    def __add__(self, other: Sequential): return Sequential(*self, *other)
    def __mul__(self, times: int): return Sequential(*self._layers() * times)

    def forward(self, input):
        for module in self:
            input = module(input)
        return input


class ModuleList(_Series):
    def __init__(self, modules=None):
        super().__init__()
        if modules is not None:
            self.extend(modules)

    def __getitem__(self, index):
        return type(self)(self._layers()[index]) if isinstance(index, slice) else self._at(index)

    def __add__(self, other): return ModuleList([*self, *other])

    def __repr__(self):
        texts = [repr(layer) for layer in self]
        starts = [index for index in range(len(texts)) if index == 0 or texts[index] != texts[index - 1]]
        lines = [
            f"({start}): {texts[start]}" if end == start + 1 else f"({start}-{end - 1}): {end - start} x {texts[start]}"
            for start, end in zip(starts, starts[1:] + [len(texts)])
        ]
        return (
            self._get_name() + "(" + "".join([f"\n  {_indented(line)}" for line in lines]) + ("\n)" if lines else ")")
        )


def _pairs(source): return list(source.items() if hasattr(source, "items") else source)


class ModuleDict(Module):
    def __init__(self, modules=None):
        super().__init__()
        if modules is not None:
            self.update(modules)

    def __getitem__(self, key: str): return _table(self)[key]
    def __setitem__(self, key: str, module): self.add_module(key, module)
    def __delitem__(self, key: str): del self._modules[key]
    def __contains__(self, key): return key in _table(self)
    def __iter__(self): return iter(_table(self))
    def __len__(self): return len(_table(self))
    def keys(self): return _table(self).keys()
    def values(self): return _table(self).values()
    def items(self): return _table(self).items()
    def clear(self): self._modules.clear()
    def pop(self, key: str): return self._modules.pop(key)

    def update(self, modules):
        for key, module in _pairs(modules):
            self[key] = module


def _as_parameter(value):
    return Parameter(value) if isinstance(value, Tensor) and not isinstance(value, Parameter) else value


def _describe_entry(key, value, style):
    if not isinstance(value, Tensor):
        return f"  ({key}): Object of type: {type(value).__name__}"
    sizes = "x".join([str(size) for size in value.shape])
    return f"  ({key}): Parameter containing: [{style(value)} of size {sizes}]"


class ParameterList(Module):
    def __init__(self, values=None):
        super().__init__()
        self._size = 0
        if values is not None:
            self.extend(values)

    def __len__(self): return self._size
    def __iter__(self): return iter([self[index] for index in range(len(self))])
    def __iadd__(self, values): return self.extend(values)
    def __setitem__(self, index: int, param): setattr(self, str(_position(index, len(self))), _as_parameter(param))

    def __getitem__(self, index):
        return (
            ParameterList(list(self)[index])
            if isinstance(index, slice)
            else getattr(self, str(_position(index, len(self))))
        )

    def append(self, value):
        self._size += 1
        self[-1] = value
        return self

    def extend(self, values):
        for value in list(values):
            self.append(value)
        return self

    def extra_repr(self):
        return "\n".join(
            [_describe_entry(index, value, lambda tensor: tensor.dtype) for index, value in enumerate(self)]
        )


class ParameterDict(Module):
    def __init__(self, parameters=None):
        super().__init__()
        self._keys = {}
        if parameters is not None:
            self.update(parameters)

    def __getitem__(self, key: str): return getattr(self, key)
    def __contains__(self, key): return key in self._keys
    def __iter__(self): return iter(self._keys)
    def __len__(self): return len(self._keys)
    def get(self, key: str, default=None): return self[key] if key in self else default
    def keys(self): return self._keys.keys()
    def values(self): return iter([self[key] for key in self])
    def items(self): return iter([(key, self[key]) for key in self])

    def extra_repr(self):
        return "\n".join([_describe_entry(key, value, lambda tensor: tensor.type()) for key, value in self.items()])

    def __setitem__(self, key: str, value):
        self._keys[key] = None
        setattr(self, key, _as_parameter(value))

    def __delitem__(self, key: str):
        del self._keys[key]
        delattr(self, key)

    def pop(self, key: str):
        value = self[key]
        del self[key]
        return value

    def update(self, parameters):
        # PyTorch sorts the keys of a plain dictionary.
        pairs = _pairs(parameters)
        for key, value in sorted(pairs, key=lambda pair: pair[0]) if type(parameters) is dict else pairs:
            self[key] = value
