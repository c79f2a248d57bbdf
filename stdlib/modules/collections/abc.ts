"""Abstract containers. A value is an instance of one if it has the `_required_` attributes or an `_included_` class."""
from abc import ABC, abstractmethod


class Hashable(ABC):
    _required_ = ("__hash__",)


class Sized(ABC):
    _required_ = ("__len__",)


class Container(ABC):
    _required_ = ("__contains__",)


class Callable(ABC):
    _required_ = ("__call__",)
    _included_ = ("function", "type")


class Iterable(ABC):
    _required_ = ("__iter__",)

    @abstractmethod
    def __iter__(self): ...


class Iterator(Iterable):
    _required_ = ("__iter__", "__next__")

    def __iter__(self): return self

    @abstractmethod
    def __next__(self): ...


class Generator(Iterator):
    _included_ = ("generator",)


class Reversible(Iterable):
    _required_ = ("__iter__", "__reversed__")


class Collection(Iterable):
    _required_ = ("__iter__", "__len__", "__contains__")

    @abstractmethod
    def __len__(self): ...


class _MatchedSequence:
    """What a sequence pattern matches."""

    _included_ = ("list", "tuple", "range", "deque", "Sequence")


class Sequence(Collection):
    _included_ = ("list", "tuple", "range", "deque", "str", "bytes", "bytearray")

    @abstractmethod
    def __getitem__(self, index): ...

    def __iter__(self): return _by_index(self)
    def __reversed__(self): return (self[index] for index in reversed(range(len(self))))
    def __contains__(self, value): return _contains(self, value)
    def index(self, value, *bounds): return list(self).index(value, *bounds)
    def count(self, value): return list(self).count(value)


class MutableSequence(Sequence):
    _included_ = ("list", "deque", "bytearray")

    @abstractmethod
    def __setitem__(self, index, value): ...

    @abstractmethod
    def __delitem__(self, index): ...

    @abstractmethod
    def insert(self, index, value): ...

    def append(self, value): self.insert(len(self), value)
    def remove(self, value): del self[self.index(value)]

    def extend(self, values):
        for value in list(values):
            self.append(value)

    def __iadd__(self, values):
        self.extend(values)
        return self

    def pop(self, index=-1):
        value = self[index]
        del self[index]
        return value

    def clear(self):
        while len(self) > 0:
            self.pop()

    def reverse(self):
        for index, value in enumerate(list(self)[::-1]):
            self[index] = value


class Set(Collection):
    _included_ = ("set", "frozenset", "dict_keys", "dict_items")

    @abstractmethod
    def __contains__(self, value): ...

    @classmethod
    def _from_iterable(cls, items): return cls(items)

    def __le__(self, other): return len(self) <= len(other) and all(item in other for item in self)
    def __ge__(self, other): return len(self) >= len(other) and all(item in self for item in other)
    def __lt__(self, other): return len(self) < len(other) and self <= other
    def __gt__(self, other): return len(self) > len(other) and self >= other
    def __eq__(self, other): return len(self) == len(other) and self <= other if isinstance(other, Set) else NotImplemented
    def __and__(self, other): return self._from_iterable([item for item in other if item in self])
    def __or__(self, other): return self._from_iterable([*self, *other])
    def __sub__(self, other): return self._from_iterable(_absent(self, list(other)))
    def __rsub__(self, other): return self._from_iterable(_absent(other, self))
    def __xor__(self, other): return self._from_iterable(_absent(self, list(other)) + _absent(other, self))
    def isdisjoint(self, other): return not any(item in self for item in other)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__


def _absent(items, others):
    return [item for item in items if item not in others]


class MutableSet(Set):
    _included_ = ("set",)

    @abstractmethod
    def add(self, value): ...

    @abstractmethod
    def discard(self, value): ...

    def remove(self, value):
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self):
        for value in self:
            self.discard(value)
            return value
        raise KeyError("pop from an empty set")

    def clear(self):
        for value in list(self):
            self.discard(value)

    def __ior__(self, values):
        for value in list(values):
            self.add(value)
        return self

    def __isub__(self, values):
        for value in list(values):
            self.discard(value)
        return self

    def __iand__(self, values): return self.__isub__(_absent(self, list(values)))


class _MappingView:
    def __init__(self, mapping): self._mapping = mapping
    def __len__(self): return len(self._mapping)
    def __repr__(self): return f"{type(self).__name__}({self._mapping!r})"


class KeysView(_MappingView):
    _included_ = ("dict_keys",)

    def __iter__(self): return iter(self._mapping)
    def __contains__(self, key): return key in self._mapping


class ValuesView(_MappingView):
    _included_ = ("dict_values",)

    def __iter__(self): return (self._mapping[key] for key in self._mapping)


class ItemsView(_MappingView):
    _included_ = ("dict_items",)

    def __iter__(self): return ((key, self._mapping[key]) for key in self._mapping)


class Mapping(Collection):
    _included_ = ("dict",)

    @abstractmethod
    def __getitem__(self, key): ...

    def keys(self): return KeysView(self)
    def values(self): return ValuesView(self)
    def items(self): return ItemsView(self)
    def __eq__(self, other): return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented

    def get(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key):
        try:
            self[key]
        except KeyError:
            return False
        return True


class MutableMapping(Mapping):
    _included_ = ("dict",)

    @abstractmethod
    def __setitem__(self, key, value): ...

    @abstractmethod
    def __delitem__(self, key): ...

    def pop(self, key, *default):
        if default and key not in self:
            return default[0]
        value = self[key]
        del self[key]
        return value

    def popitem(self):
        for key in self:
            return key, self.pop(key)
        raise KeyError("popitem(): mapping is empty")

    def clear(self):
        for key in list(self):
            del self[key]

    def update(self, source=(), /, **named):
        for key, value in dict(source, **named).items():
            self[key] = value

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]
