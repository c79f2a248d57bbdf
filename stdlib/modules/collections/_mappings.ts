"""defaultdict, OrderedDict, ChainMap and UserDict."""
from .abc import MutableMapping


def _merged(self, other: dict):
    result = self.copy()
    result.update(other)
    return result


class defaultdict(dict):
    def __init__(self, default_factory=None, /, *source, **named):
        if default_factory is not None and not callable(default_factory):
            _ops.static.reject("the first argument of defaultdict() must be callable or None, not {}", default_factory)
        self.default_factory = default_factory
        super().__init__(*source, **named)

    def __missing__(self, key):
        factory = self.default_factory
        if factory is None:
            raise KeyError(key)
        value = self[key] = factory()
        return value

    def __repr__(self): return f"{type(self).__name__}({self.default_factory!r}, {super().__repr__()})"
    def copy(self): return type(self)(self.default_factory, self)

    __or__ = _merged


class OrderedDict(dict):
    def __init__(self, source=(), /, **named): self.update(source, **named)
    def __repr__(self): return f"{type(self).__name__}({super().__repr__() if self else ''})"
    def copy(self): return type(self)(self)
    def keys(self): return odict_keys(_ops.static.underlying(self))
    def values(self): return odict_values(_ops.static.underlying(self))
    def items(self): return odict_items(_ops.static.underlying(self))

    # Unlike a dict, it goes through a subclass's own __setitem__.
    update = MutableMapping.update

    def setdefault(self, key, default=None):
        if key in self:
            return self[key]
        self[key] = default
        return default

    def __eq__(self, other: dict | OrderedDict):
        return super().__eq__(other) and (not isinstance(other, OrderedDict) or list(self) == list(other))

    def popitem(self, last: bool = True):
        if last or not self:
            return super().popitem()
        key = next(iter(self))
        return key, super().pop(key)

    def move_to_end(self, key, last: bool = True):
        moved = {key: super().pop(key)}
        if not last:
            moved.update(self)
            super().clear()
        super().update(moved)

    __or__ = _merged


class odict_keys(dict_keys): pass
class odict_values(dict_values): pass
class odict_items(dict_items): pass


class ChainMap(MutableMapping):
    def __init__(self, *maps): self.maps = list(maps) or [{}]
    def __setitem__(self, key, value): self.maps[0][key] = value
    def __delitem__(self, key): del self.maps[0][key]
    def __contains__(self, key): return any([key in each for each in self.maps])
    def __len__(self): return len(self._keys())
    def __iter__(self): return iter(self._keys())
    def __repr__(self): return f"{type(self).__name__}({', '.join([repr(each) for each in self.maps])})"
    def _keys(self): return {key for each in reversed(self.maps) for key in each}
    def get(self, key, default=None): return self[key] if key in self else default
    def pop(self, key, *default): return self.maps[0].pop(key, *default)
    def popitem(self): return self.maps[0].popitem()
    def clear(self): self.maps[0].clear()
    def copy(self): return type(self)(self.maps[0].copy(), *self.maps[1:])
    def new_child(self, m=None, **named): return type(self)(named if m is None else m, *self.maps)

    @property
    def parents(self): return type(self)(*self.maps[1:])

    def __getitem__(self, key):
        for each in self.maps:
            if key in each:
                return each[key]
        return self.__missing__(key)

    def __missing__(self, key):
        raise KeyError(key)

    __copy__ = copy


class UserDict(MutableMapping):
    def __init__(self, source=(), /, **named):
        self.data = {}
        self.update(source, **named)

    def __getitem__(self, key):
        if hasattr(self, "__missing__") and key not in self.data:
            return self.__missing__(key)
        return self.data[key]

    def __setitem__(self, key, item): self.data[key] = item
    def __delitem__(self, key): del self.data[key]
    def __contains__(self, key): return key in self.data
    def __len__(self): return len(self.data)
    def __iter__(self): return iter(self.data)
    def __repr__(self): return repr(self.data)
    def get(self, key, default=None): return self[key] if key in self else default

    def copy(self):
        result = _ops.value.copy(self)
        result.data = {}
        result.update(self)
        return result

    def __copy__(self):
        result = _ops.value.copy(self)
        result.data = self.data.copy()
        return result

    __or__ = _merged
