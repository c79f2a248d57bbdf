"""The bases of an archive's classes.

An attribute is kept in the slot that `_slot` names, which only the archive's code and this package read. A program gets
and sets copies, as in PyTorch. A class's `_schema_(constants)` gives its qualified name, its attributes, and the names
of its parameters, buffers, pre-hooks and hooks. An attribute is its name, its type, that type as text and, if it is a
constant, its value.
"""
from ..nn.modules.module import Module, _any, _assign, _convert, _holds, _look_up
from ._types import _converted


class Error(Exception):
    """What an archive's own `raise` or `assert` reaches its caller as."""


class Future:
    def __init__(self, value): self._value = value
    def wait(self): return self._value


def _slot(name: str): return name if name == "training" else "." + name


def _declared(holder, name):
    for attribute in holder._schema_(holder._constants_)[1]:
        if attribute[0] == name:
            return attribute
    return None


def _read(holder, name):
    attribute = _declared(holder, name)
    if attribute is None:
        raise AttributeError(f"'{type(holder).__name__}' object has no attribute '{name}'")
    return _converted(_ops.static.get_named(holder, _slot(name)), attribute[1], None)


def _store(holder, slot: str, value):
    """Keeps a layer's tables in step."""
    _ops.instance.set_named(holder, slot, value)
    for table in (holder._weights_, holder._held_, holder._children_) if isinstance(holder, Module) else ():
        if slot[1:] in table:
            table[slot[1:]] = value


def _write(holder, attribute, value):
    name = attribute[0]
    if len(attribute) > 3:
        raise RuntimeError(f"Can't set constant '{name}'")
    given = _converted(value, attribute[1], None)
    if given is NotImplemented:
        raise RuntimeError(f"Could not cast attribute '{name}' to type {attribute[2]}: got '{type(value).__name__}'")
    _store(holder, _slot(name), given)


class ScriptObject:
    __slots__ = ("_constants_",)

    def __getattr__(self, name: str): return _read(_any(self), name)
    def __lt__(self, other): return _any(self)._taper_0___lt__(other)

    def __setattr__(self, name: str, value):
        _read(_any(self), name)
        _write(_any(self), _declared(_any(self), name), _any(value))


class ScriptModule(Module):
    pass


class RecursiveScriptModule(ScriptModule):
    __slots__ = ("_constants_",)

    @property
    def original_name(self): return _any(self)._schema_(self._constants_)[0].rpartition(".")[2]

    def extra_repr(self): return f"original_name={self.original_name}"
    def _holds_(self, name): return _ops.instance.has_named(self, _slot(name)) or _holds(_any(self), name)

    def __getattr__(self, name: str):
        if name in self._children_:
            return self._children_[name]
        if name == "save" and _declared(_any(self), name) is None:
            return _any(self)._save_
        is_added = name in self._undeclared_ and _declared(_any(self), name) is None
        return _look_up(_any(self), name) if is_added else _read(_any(self), name)

    def __setattr__(self, name: str, value):
        attribute = _declared(_any(self), name)
        _assign(_any(self), name, _any(value)) if attribute is None else _write(_any(self), attribute, _any(value))

    def _apply(self, fn, recurse: bool = True):
        _convert(_any(self), _any(fn), recurse)
        for name, tensor in self._held_.items():
            _ops.instance.set_named(self, _slot(name), tensor)
        return self
