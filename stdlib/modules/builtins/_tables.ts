"""dict and set, which both keep the order of insertion."""


def _cursors(table):
    size = _ops.table.length(table)
    cursor = _ops.table.seek(table, 0)
    while cursor >= 0:
        yield cursor
        if _ops.table.length(table) != size:
            raise RuntimeError(("dictionary" if isinstance(table, dict) else "Set") + " changed size during iteration")
        cursor = _ops.table.seek(table, cursor + 1)


def _keys(table):
    for cursor in _cursors(table):
        yield _ops.table.key_at(table, cursor)


def _length(table): return _ops.table.length(table)
def _has_key(table, key): return _ops.table.contains(table, key)
def _remove(table, key, /): _ops.table.remove(table, key)
def _clear(table): _ops.table.clear(table)


class _View:
    def __init__(self, table): self._table = table
    def __len__(self): return len(self._table)
    def __reversed__(self): return reversed(list(self))
    def __repr__(self): return f"{type(self).__name__}({list(self)})"


class dict_keys(_View):
    def __iter__(self): return _keys(self._table)
    def __contains__(self, key): return key in self._table
    def __eq__(self, other: dict_keys | set): return set(self) == set(other)


class dict_values(_View):
    def __iter__(self):
        for cursor in _cursors(self._table):
            yield _ops.dict.value_at(self._table, cursor)


class dict_items(_View):
    def __eq__(self, other: dict_items): return self._table == other._table

    def __iter__(self):
        for cursor in _cursors(self._table):
            yield _ops.table.key_at(self._table, cursor), _ops.dict.value_at(self._table, cursor)


class dict:
    @staticmethod
    def __new__(source=(), /, **named):
        result = {}
        result.update(source)
        result.update(named)
        return result

    @staticmethod
    def fromkeys(keys, value=None, /):
        return {key: value for key in keys}

    def __getitem__(self, key): return _ops.dict.get(self, key)
    def __setitem__(self, key, value): _ops.dict.set(self, key, value)
    def __eq__(self, other: dict): return _ops.value.equal(self, other)
    def __or__(self, other: dict): return {**self, **other}
    def __reversed__(self): return reversed(list(self))
    def get(self, key, default=None, /): return self[key] if key in self else default
    def keys(self): return dict_keys(self)
    def values(self): return dict_values(self)
    def items(self): return dict_items(self)
    def copy(self): return {**self}

    def __ior__(self, other):
        self.update(other)
        return self

    def update(self, source=(), /, **named):
        for key, value in source.items() if isinstance(source, dict) else source:
            self[key] = value
        for name, value in named.items():
            self[name] = value

    def popitem(self):
        cursor = _ops.table.last(self)
        if cursor < 0:
            raise KeyError("popitem(): dictionary is empty")
        key = _ops.table.key_at(self, cursor)
        return key, self.pop(key)

    def setdefault(self, key, default=None, /):
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key, /, *default):
        if default and key not in self:
            return default[0]
        value = self[key]
        del self[key]
        return value

    __len__ = _length
    __contains__ = _has_key
    __delitem__ = _remove
    __iter__ = _keys
    clear = _clear


class set:
    @staticmethod
    def __new__(items=(), /):
        return {item for item in items}

    def __eq__(self, other: set): return _ops.value.equal(self, other)
    def __lt__(self, other: set): return _ops.value.ordered(self, 0, other)
    def __le__(self, other: set): return _ops.value.ordered(self, 1, other)
    def __gt__(self, other: set): return _ops.value.ordered(self, 2, other)
    def __ge__(self, other: set): return _ops.value.ordered(self, 3, other)
    def __or__(self, other: set): return {*self, *other}
    def __and__(self, other: set): return {item for item in self if item in other}
    def __sub__(self, other: set): return {item for item in self if item not in other}
    def __xor__(self, other: set): return (self - other) | (other - self)
    def __ior__(self, other: set): return self._become(self | other)
    def __iand__(self, other: set): return self._become(self & other)
    def __isub__(self, other: set): return self._become(self - other)
    def __ixor__(self, other: set): return self._become(self ^ other)
    def add(self, item, /): _ops.set.add(self, item)
    def copy(self): return set(self)
    def union(self, other, /): return {*self, *other}
    def intersection(self, other, /): return self & set(other)
    def difference(self, other, /): return self - set(other)
    def issubset(self, other, /): return self <= set(other)
    def issuperset(self, other, /): return self >= set(other)
    def isdisjoint(self, other, /): return not self & set(other)

    def _become(self, other):
        self.clear()
        self.update(other)
        return self

    def update(self, items, /):
        for item in items:
            self.add(item)

    def discard(self, item, /):
        if item in self:
            self.remove(item)

    __len__ = _length
    __contains__ = _has_key
    __iter__ = _keys
    remove = _remove
    clear = _clear
