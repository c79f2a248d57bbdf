"""set and frozenset. A set is a dict's table with no values, so it too keeps the order of insertion."""
from ._tables import _clear, _has_key, _keys, _length, _remove


def _table(items):
    if isinstance(items, frozenset):
        return items._items
    return _ops.static.underlying(items) if isinstance(items, set) else set(items)


def _like(model, items): return frozenset._holding(items) if isinstance(model, frozenset) else items
def _eq(self, other: set | frozenset): return _ops.builtin.equal(_table(self), _table(other))
def _lt(self, other: set | frozenset): return _ops.builtin.ordered(_table(self), 0, _table(other))
def _le(self, other: set | frozenset): return _ops.builtin.ordered(_table(self), 1, _table(other))
def _gt(self, other: set | frozenset): return _ops.builtin.ordered(_table(self), 2, _table(other))
def _ge(self, other: set | frozenset): return _ops.builtin.ordered(_table(self), 3, _table(other))
def _or(self, other: set | frozenset): return _union(self, other)
def _and(self, other: set | frozenset): return _intersection(self, other)
def _sub(self, other: set | frozenset): return _difference(self, other)
def _xor(self, other: set | frozenset): return _symmetric_difference(self, other)
def _issubset(self, other, /): return _le(self, _table(other))
def _issuperset(self, other, /): return _ge(self, _table(other))
def _isdisjoint(self, other, /): return not any(item in self for item in other)


def _union(self, *others):
    result = set(self)
    result.update(*others)
    return _like(self, result)


def _intersection(self, *others):
    result = _table(self)
    for other in others:
        kept = _table(other)
        result = {item for item in result if item in kept}
    return _like(self, result if others else set(result))


def _difference(self, *others):
    result = _table(self)
    for other in others:
        dropped = _table(other)
        result = {item for item in result if item not in dropped}
    return _like(self, result if others else set(result))


def _symmetric_difference(self, other, /):
    result = set(self)
    result.symmetric_difference_update(other)
    return _like(self, result)


class set:
    @staticmethod
    def _create_(items=(), /): return {item for item in items}

    def __init__(self, items=(), /): self._become(set(items))
    def __ior__(self, other: set | frozenset): return self.update(other) or self
    def __iand__(self, other: set | frozenset): return self.intersection_update(other) or self
    def __isub__(self, other: set | frozenset): return self.difference_update(other) or self
    def __ixor__(self, other: set | frozenset): return self.symmetric_difference_update(other) or self
    def add(self, item, /): _ops.set.add(self, item)
    def copy(self): return set(self)
    def intersection_update(self, *others): self._become(_intersection(self, *others))

    def _become(self, other):
        self.clear()
        self.update(other)

    def update(self, *others):
        for other in others:
            for item in other:
                self.add(item)

    def difference_update(self, *others):
        for other in others:
            for item in list(other):
                self.discard(item)

    def symmetric_difference_update(self, other, /):
        for item in set(other):
            self.remove(item) if item in self else self.add(item)

    def discard(self, item, /):
        if item in self:
            self.remove(item)

    def pop(self):
        if not self:
            raise KeyError("pop from an empty set")
        item = _ops.table.key_at(self, _ops.table.seek(self, 0))
        self.remove(item)
        return item

    __len__ = _length
    __contains__ = _has_key
    __iter__ = _keys
    __hash__ = _unhashable
    remove = _remove
    clear = _clear
    __eq__ = _eq
    __lt__ = _lt
    __le__ = _le
    __gt__ = _gt
    __ge__ = _ge
    __or__ = _or
    __and__ = _and
    __sub__ = _sub
    __xor__ = _xor
    union = _union
    intersection = _intersection
    difference = _difference
    symmetric_difference = _symmetric_difference
    issubset = _issubset
    issuperset = _issuperset
    isdisjoint = _isdisjoint


class frozenset:
    _items: set

    def __init__(self, items=(), /): self._items = set(items)
    def __len__(self): return len(self._items)
    def __contains__(self, item): return item in self._items
    def __iter__(self): return _keys(self._items)
    def __repr__(self): return f"{type(self).__name__}({self._items if self else ''})"
    def copy(self): return self

    @staticmethod
    def _holding(items):
        result = _ops.static.allocate(frozenset)
        result._items = items
        return result

    def __hash__(self):
        # The order must not matter, and small ints must not cancel.
        mixed = len(self)
        for item in self._items:
            mixed ^= hash((item, 0x5bd1e995, item))
        return mixed

    __eq__ = _eq
    __lt__ = _lt
    __le__ = _le
    __gt__ = _gt
    __ge__ = _ge
    __or__ = _or
    __and__ = _and
    __sub__ = _sub
    __xor__ = _xor
    union = _union
    intersection = _intersection
    difference = _difference
    symmetric_difference = _symmetric_difference
    issubset = _issubset
    issuperset = _issuperset
    isdisjoint = _isdisjoint
