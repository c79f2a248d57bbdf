"""dict and its views, and what it shares with set."""


def _resized(table):
    return RuntimeError(("dictionary" if isinstance(table, dict) else "Set") + " changed size during iteration")


def _cursors(table):
    size = _ops.table.length(table)
    cursor = _ops.table.seek(table, 0)
    while cursor >= 0:
        yield cursor
        if _ops.table.length(table) != size:
            raise _resized(table)
        cursor = _ops.table.seek(table, cursor + 1)


def _cursors_backwards(table):
    """A table is searched only forwards, so this takes ever longer stretches from its end."""
    size = _ops.table.length(table)
    end, span = _ops.table.last(table) + 1, 1
    while end > 0:
        start = max(end - span, 0)
        stretch = []
        cursor = _ops.table.seek(table, start)
        while 0 <= cursor < end:
            stretch.append(cursor)
            cursor = _ops.table.seek(table, cursor + 1)
        while stretch:
            yield stretch.pop()
            if _ops.table.length(table) != size:
                raise _resized(table)
        end, span = start, 2 * span


def _keys(table):
    for cursor in _cursors(table):
        yield _ops.table.key_at(table, cursor)


def _keys_backwards(table):
    for cursor in _cursors_backwards(table):
        yield _ops.table.key_at(table, cursor)


def _length(table): return _ops.table.length(table)
def _has_key(table, key): return _ops.table.contains(table, key)
def _remove(table, key, /): _ops.table.remove(table, key)
def _clear(table): _ops.table.clear(table)


def _get_or_missing(table, key):
    return _ops.dict.get(table, key) if _ops.table.contains(table, key) else table.__missing__(key)


class _View:
    def __init__(self, table): self._table = table
    def __len__(self): return len(self._table)
    def __repr__(self): return f"{type(self).__name__}({list(self)})"


class _SetView(_View):
    def __eq__(self, other: _SetView | set | frozenset): return len(self) == len(other) and self <= other
    def __le__(self, other: _SetView | set | frozenset): return all(item in other for item in self)
    def __ge__(self, other: _SetView | set | frozenset): return all(item in self for item in other)
    def __lt__(self, other: _SetView | set | frozenset): return len(self) < len(other) and self <= other
    def __gt__(self, other: _SetView | set | frozenset): return len(self) > len(other) and self >= other
    def __and__(self, other): return set(self).intersection(other)
    def __or__(self, other): return set(self).union(other)
    def __sub__(self, other): return set(self).difference(other)
    def __xor__(self, other): return set(self).symmetric_difference(other)
    def __rand__(self, other): return set(other).intersection(self)
    def __ror__(self, other): return set(other).union(self)
    def __rsub__(self, other): return set(other).difference(self)
    def __rxor__(self, other): return set(other).symmetric_difference(self)
    def isdisjoint(self, other, /): return not any(item in self for item in other)


class dict_keys(_SetView):
    def __iter__(self): return _keys(self._table)
    def __reversed__(self): return _keys_backwards(self._table)
    def __contains__(self, key): return key in self._table


class dict_values(_View):
    def __iter__(self):
        for cursor in _cursors(self._table):
            yield _ops.dict.value_at(self._table, cursor)

    def __reversed__(self):
        for cursor in _cursors_backwards(self._table):
            yield _ops.dict.value_at(self._table, cursor)


class dict_items(_SetView):
    def __contains__(self, entry):
        if not isinstance(entry, tuple) or len(entry) != 2:
            return False
        return entry[0] in self._table and _ops.value.matches(self._table[entry[0]], entry[1])

    def __iter__(self):
        for cursor in _cursors(self._table):
            yield _ops.table.key_at(self._table, cursor), _ops.dict.value_at(self._table, cursor)

    def __reversed__(self):
        for cursor in _cursors_backwards(self._table):
            yield _ops.table.key_at(self._table, cursor), _ops.dict.value_at(self._table, cursor)


class dict:
    @staticmethod
    def _create_(source=(), /, **named):
        result = {}
        result.update(source)
        _ops.dict.merge(result, named)
        return result

    @classmethod
    def fromkeys(cls, keys, value=None, /):
        result = cls()
        for key in keys:
            result[key] = value
        return result

    def __init__(self, source=(), /, **named): self.update(source, **named)
    def __getitem__(self, key): return _ops.dict.get(self, key)
    def __setitem__(self, key, value): _ops.dict.set(self, key, value)
    def __eq__(self, other: dict): return _ops.builtin.equal(self, other)
    def __or__(self, other: dict): return {**self, **other}
    def get(self, key, default=None, /): return self[key] if key in self else default
    def keys(self): return dict_keys(self)
    def values(self): return dict_values(self)
    def items(self): return dict_items(self)
    def copy(self): return {**self}

    def __ior__(self, other):
        self.update(other)
        return self

    def update(self, source=(), /, **named):
        if isinstance(source, dict):
            _ops.dict.merge(self, source)
        elif hasattr(source, "keys"):
            for key in source.keys():
                self[key] = source[key]
        else:
            for key, value in source:
                self[key] = value
        _ops.dict.merge(self, named)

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
    __reversed__ = _keys_backwards
    __hash__ = _unhashable
    clear = _clear
