"""Names for annotations. The checker knows the forms by their names; the other classes here admit any value."""
from collections import ChainMap, Counter, OrderedDict, defaultdict as DefaultDict, deque as Deque
from collections.abc import (
    Callable, Collection, Container, Generator, Hashable, ItemsView, Iterable, Iterator, KeysView, Mapping,
    MutableMapping, MutableSequence, MutableSet, Reversible, Sequence, Set as AbstractSet, Sized, ValuesView,
)
from contextlib import AbstractContextManager as ContextManager
from re import Match, Pattern

TYPE_CHECKING = False

List = list
Dict = dict
Set = set
FrozenSet = frozenset
Tuple = tuple
Type = type
Text = LiteralString = str


class Any: pass
class Union: pass
class Optional: pass
class Literal: pass
class Final: pass
class ClassVar: pass
class Annotated: pass
class Generic: pass
class Protocol: pass
class TypedDict: pass
class Required: pass
class NotRequired: pass
class TypeAlias: pass
class TypeGuard: pass
class Self: pass
class NoReturn: pass
class Never: pass
class AnyStr: pass
class Concatenate: pass
class Unpack: pass
class IO: pass
class TextIO: pass
class BinaryIO: pass


class SupportsInt: _required_ = ("__int__",)
class SupportsFloat: _required_ = ("__float__",)
class SupportsIndex: _required_ = ("__index__",)
class SupportsAbs: _required_ = ("__abs__",)
class SupportsRound: _required_ = ("__round__",)


class NamedTuple(tuple):
    """The checker gives each subclass its `__new__`, `_fields` and attributes."""

    @classmethod
    def _make(cls, items): return cls(*items)

    def _asdict(self): return _ops.static.fields(self, "all")

    def _replace(self, /, **changes):
        unknown = [name for name in changes if name not in self._fields]
        if unknown:
            raise ValueError(f"Got unexpected field names: {unknown}")
        return type(self)(**{**self._asdict(), **changes})

    def __repr__(self):
        return f"{type(self).__name__}({', '.join([f'{name}={value!r}' for name, value in self._asdict().items()])})"


class TypeVar:
    def __init__(self, name: str, *constraints, bound=None, covariant: bool = False, contravariant: bool = False):
        self.__name__ = name

    def __repr__(self): return "~" + self.__name__
    def __or__(self, other): return Union
    def __ror__(self, other): return Union


class ParamSpec(TypeVar): pass
class TypeVarTuple(TypeVar): pass


def NewType(name: str, base): return lambda value: value
def cast(declared, value): return value
def assert_type(value, declared, /): return value


def assert_never(value, /):
    raise AssertionError(f"Expected code to be unreachable, but got: {value!r}")


@_ops.transparent
def overload(function): return function


@_ops.transparent
def final(definition): return definition


@_ops.transparent
def override(method): return method


@_ops.transparent
def runtime_checkable(protocol): return protocol


@_ops.transparent
def no_type_check(definition): return definition
