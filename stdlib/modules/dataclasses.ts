"""Dataclasses. The checker carries out `@dataclass` and `field()`, and gives each class the methods here."""
from copy import deepcopy

_being_printed = set()


class FrozenInstanceError(AttributeError): pass
class InitVar: pass
class KW_ONLY: pass
class _MISSING_TYPE: pass


MISSING = _MISSING_TYPE()


class Field:
    name: str

    def __init__(self, name, type, default, default_factory, init, repr, compare, metadata, kw_only):
        self.name = name
        self.type = _ops.static.forget(type)
        self.default = _ops.static.forget(default)
        self.default_factory = _ops.static.forget(default_factory)
        self.init = init
        self.repr = repr
        self.compare = compare
        self.metadata = _ops.static.forget({} if metadata is None else metadata)
        self.kw_only = kw_only


def dataclass(*arguments, **options):
    return _ops.static.reject("dataclass can be used only as a decorator, directly on a class statement")


def field(**options):
    return _ops.static.reject("field() can be used only as the value of an annotated name in a dataclass")


def is_dataclass(obj): return hasattr(obj, "__dataclass_fields__")
def fields(class_or_instance): return _ops.static.field_table(class_or_instance)
def replace(obj, /, **changes): return type(obj)(**{**_ops.static.fields(obj, "given"), **changes})
def asdict(obj, *, dict_factory=dict): return _ops.static.forget(_unpacked(obj, dict_factory, True))
def astuple(obj, *, tuple_factory=tuple): return _ops.static.forget(_unpacked(obj, tuple_factory, False))


def _unpacked(instance, factory, with_names):
    pairs = [(name, _plain(value, factory, with_names)) for name, value in _ops.static.fields(instance, "all").items()]
    return _ops.static.forget(factory)(pairs if with_names else [value for _, value in pairs])


def _plain(value, factory, with_names):
    if hasattr(value, "__dataclass_fields__") and not isinstance(value, type):
        return _unpacked(value, factory, with_names)
    if isinstance(value, (list, tuple)):
        items = [_plain(item, factory, with_names) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else type(value)(items)
    if isinstance(value, dict):
        table = type(value)(value.default_factory) if hasattr(value, "default_factory") else type(value)()
        for key, item in value.items():
            table[_plain(key, factory, with_names)] = _plain(item, factory, with_names)
        return table
    return deepcopy(value)


def _compared(instance): return _ops.static.fields(instance, "compared")
def _hash(self): return hash(_compared(self))
def _eq(self, other): return _compared(self) == _compared(other) if type(other) is type(self) else NotImplemented
def _lt(self, other): return _compared(self) < _compared(other) if type(other) is type(self) else NotImplemented
def _le(self, other): return _compared(self) <= _compared(other) if type(other) is type(self) else NotImplemented
def _gt(self, other): return _compared(self) > _compared(other) if type(other) is type(self) else NotImplemented
def _ge(self, other): return _compared(self) >= _compared(other) if type(other) is type(self) else NotImplemented


def _repr(self):
    if id(self) in _being_printed:
        return "..."
    _being_printed.add(id(self))
    try:
        shown = [f"{name}={value!r}" for name, value in _ops.static.fields(self, "shown").items()]
    finally:
        _being_printed.remove(id(self))
    return f"{type(self).__qualname__}({', '.join(shown)})"
