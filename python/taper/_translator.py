"""Converts the values that the native module does not know: records, subclasses, dtypes and exceptions."""

import collections
import dataclasses
import enum
import sys
from typing import Any, NamedTuple

from . import _native
from ._errors import Frame, exception_for

DATACLASS, NAMED_TUPLE, ENUM = range(3)


class Record(NamedTuple):
    form: int
    module: str
    name: str
    fields: dict[str, Any]


def attributes_of(value: object) -> dict[str, Any]:
    found = dict(getattr(value, "__dict__", {}))
    for kind in type(value).__mro__:
        for name, member in vars(kind).items():
            if type(member).__name__ == "member_descriptor" and "__slots__" in vars(kind) and hasattr(value, name):
                found[name] = getattr(value, name)
    return found


def plain(value: Any) -> Any:
    """The built-in value that a NumPy scalar or an instance of a subclass stands for, or else NotImplemented."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.generic):
        return value.item() if not isinstance(value.item(), numpy.generic) else NotImplemented
    if isinstance(value, str):
        return str.__str__(value)
    for kind in (int, float, complex, bytes, list, tuple, dict, set):
        if isinstance(value, kind):
            return kind(value)
    return NotImplemented


class Translator:
    """One for each program, since it knows that program's classes."""

    def __init__(self) -> None:
        self.classes: dict[tuple[str, str], type] = {}  # By their modules and names in the program.
        self._modules: dict[type, str] = {}
        self._made: dict[tuple[str, str, tuple[str, ...]], Any] = {}

    def learn(self, module: str, kind: type) -> None:
        self.classes[module, kind.__name__] = kind
        self._modules[kind] = module

    def encode(self, value: Any) -> Any:
        kind = type(value)
        module = self._modules.get(kind, kind.__module__)
        if hasattr(kind, "_is_model_"):
            return value._native_
        if isinstance(value, enum.Enum):
            return Record(ENUM, module, kind.__name__, {"value": value.value})
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return Record(NAMED_TUPLE, module, kind.__name__, dict(zip(kind._fields, value)))
        if (simple := plain(value)) is not NotImplemented:
            return simple
        if module == "torch" and kind.__name__ == "dtype":
            return _native.DType(str(value).removeprefix("torch."))
        if module == "torch" and kind.__name__ == "device":
            return Record(DATACLASS, "torch", "device", {"type": value.type, "index": value.index})
        if isinstance(value, bytearray | frozenset | range):
            return (
                bytes(value)
                if isinstance(value, bytearray)
                else list(value)
                if isinstance(value, range)
                else set(value)
            )
        if dataclasses.is_dataclass(kind) or kind in self._modules and not hasattr(value, "_modules"):
            return Record(DATACLASS, module, kind.__name__, attributes_of(value))
        raise TypeError(f"a '{kind.__name__}' cannot be passed to a Taper model")

    def _find(self, module: str, name: str) -> Any:
        found = self.classes.get((module, name)) or vars(sys.modules.get(module, object)).get(name)
        return found if isinstance(found, type) else None

    def _stand_in(self, form: int, module: str, name: str, fields: tuple[str, ...]) -> Any:
        if (module, name, fields) not in self._made:
            made: Any = (
                collections.namedtuple(name, fields)
                if form == NAMED_TUPLE
                else dataclasses.make_dataclass(name, fields)
            )
            made.__module__ = module
            self._made[module, name, fields] = made
        return self._made[module, name, fields]

    def _member(self, module: str, name: str, fields: dict[str, Any]) -> Any:
        """The members of an enum that Python does not have become known one at a time."""
        kind = self._made.setdefault((module, name, ()), enum.Enum(name, {}, module=module))  # type: ignore[misc]
        if fields["value"] not in kind._value2member_map_:
            member = object.__new__(kind)
            member._name_, member._value_ = fields["name"], fields["value"]
            kind._value2member_map_[member._value_] = kind._member_map_[member._name_] = member
        return kind._value2member_map_[fields["value"]]

    def decode(self, form: int, module: str, name: str, fields: dict[str, Any]) -> Any:
        kind = self._find(module, name)
        if form == ENUM:
            is_known = kind and issubclass(kind, enum.Enum)
            return kind(fields["value"]) if is_known else self._member(module, name, fields)
        if (module, name) == ("torch", "device"):
            text = fields["type"] if fields["index"] is None else f"{fields['type']}:{fields['index']}"
            return kind(text) if kind else text
        if form == NAMED_TUPLE:
            if kind and module == "torch.return_types":
                return kind(tuple(fields.values()))
            fits = kind and getattr(kind, "_fields", None) == tuple(fields)
            return tuple.__new__(kind if fits else self._stand_in(form, module, name, tuple(fields)), fields.values())
        if not kind or not dataclasses.is_dataclass(kind):
            kind = self._stand_in(form, module, name, tuple(fields))
        made = object.__new__(kind)  # type: ignore[arg-type]
        for field, value in fields.items():
            object.__setattr__(made, field, value)
        return made

    def dtype(self, name: str) -> Any:
        return getattr(sys.modules["torch"], name) if "torch" in sys.modules else name

    def wrap(self, native: _native.Model) -> Any:
        from ._model import Model

        return Model(native)

    def exception(
        self,
        classes: list[tuple[str, str]],
        message: str,
        arguments: list[Any],
        attributes: dict[str, Any],
        frames: list[Frame],
    ) -> BaseException:
        return exception_for(classes, message, arguments, attributes, frames, self._find)
