"""tuple, list, range and slice. `for` walks a sequence with an int cursor, through _has, _item and _after."""

_LONG_RANGE = 1_000_000_000


def _find(items, value, start, stop):
    for index in range(start, stop):
        if index < len(items) and _ops.value.matches(items[index], value):
            return index
    return -1


def _index(items, value, start: int = 0, stop: int = 9223372036854775807, /):
    first, last, _ = _ops.tuple.resolve_slice(start, stop, 1, len(items))
    index = _find(items, value, first, last)
    if index < 0:
        raise ValueError(f"{value!r} is not in {type(items).__name__}")
    return index


def _count(items, value, /):
    return len([None for item in items if _ops.value.matches(item, value)])


def _holds(items, value): return _contains(items, value)
def _successor(items, cursor): return cursor + 1


def _forwards(items):
    for item in items:
        yield item


def _backwards(items):
    index = len(items) - 1
    while 0 <= index < len(items):
        yield items[index]
        index -= 1


def _position(items, index):
    if isinstance(index, int):
        return index
    if hasattr(index, "__index__"):
        return index.__index__()
    return _ops.static.reject("the index of {} must be an int or a slice, not {}", items, index)


class slice:
    start: object
    stop: object
    step: object

    def __init__(self, start, *rest):
        if len(rest) == 0:
            self.start, self.stop, self.step = None, start, None
        elif len(rest) == 1:
            self.start, self.stop, self.step = start, rest[0], None
        else:
            self.start = start
            self.stop, self.step = rest

    def __eq__(self, other: slice): return (self.start, self.stop, self.step) == (other.start, other.stop, other.step)
    def __hash__(self): return hash((self.start, self.stop, self.step))
    def indices(self, length: int, /): return _ops.tuple.resolve_slice(self.start, self.stop, self.step, length)

    def __repr__(self):
        return f"slice({self.start!r}, {self.stop!r}, {self.step!r})"


class tuple:
    @staticmethod
    def _create_(items=(), /):
        if isinstance(items, tuple):
            return _ops.static.derive(tuple, items)
        return _ops.tuple.from_list(items if isinstance(items, list) else list(items))

    def __len__(self): return _ops.tuple.length(self)
    def __add__(self, other: tuple): return _ops.tuple.concat(self, other)
    def __mul__(self, times: int): return tuple(list(self) * times)
    def __eq__(self, other: tuple): return _ops.builtin.equal(self, other)
    def __lt__(self, other: tuple): return _ops.builtin.ordered(self, 0, other)
    def __le__(self, other: tuple): return _ops.builtin.ordered(self, 1, other)
    def __gt__(self, other: tuple): return _ops.builtin.ordered(self, 2, other)
    def __ge__(self, other: tuple): return _ops.builtin.ordered(self, 3, other)
    def _has(self, cursor): return cursor < _ops.tuple.length(self)
    def _item(self, cursor): return _ops.tuple.get(self, cursor)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return _ops.tuple.slice(self, index.start, index.stop, index.step)
        return _ops.tuple.get(self, _position(self, index))

    __rmul__ = __mul__
    __contains__ = _holds
    __iter__ = _forwards
    __reversed__ = _backwards
    _after = _successor
    count = _count
    index = _index


class list:
    @staticmethod
    def _create_(items=(), /):
        result = []
        result.extend(items)
        return result

    def __init__(self, items=(), /): self[:] = items
    def __len__(self): return _ops.list.length(self)
    def __eq__(self, other: list): return _ops.builtin.equal(self, other)
    def __lt__(self, other: list): return _ops.builtin.ordered(self, 0, other)
    def __le__(self, other: list): return _ops.builtin.ordered(self, 1, other)
    def __gt__(self, other: list): return _ops.builtin.ordered(self, 2, other)
    def __ge__(self, other: list): return _ops.builtin.ordered(self, 3, other)
    def __add__(self, other: list): return self.copy().__iadd__(other)
    def __mul__(self, times: int): return self.copy().__imul__(times)
    def _has(self, cursor): return cursor < _ops.list.length(self)
    def _item(self, cursor): return _ops.list.get(self, cursor)
    def append(self, item, /): _ops.list.append(self, item)
    def insert(self, index: int, item, /): _ops.list.insert(self, index, item)
    def pop(self, index: int = -1, /): return _ops.list.pop(self, index)
    def copy(self): return _ops.list.slice(self, None, None, None)
    def clear(self): _ops.list.repeat(self, 0)
    def reverse(self): self[:] = self[::-1]
    def remove(self, value, /): self.pop(self.index(value))

    def __iadd__(self, items):
        self.extend(items)
        return self

    def __imul__(self, times: int):
        _ops.list.repeat(self, times)
        return self

    def __getitem__(self, index):
        if isinstance(index, slice):
            return _ops.list.slice(self, index.start, index.stop, index.step)
        return _ops.list.get(self, _position(self, index))

    def __setitem__(self, index, value):
        if isinstance(index, slice):
            _ops.list.set_slice(self, index.start, index.stop, index.step, list(value))
        else:
            _ops.list.set(self, _position(self, index), value)

    def __delitem__(self, index):
        if not isinstance(index, slice):
            self.pop(_position(self, index))
        elif index.step is None:
            self[index] = ()
        else:
            dropped = range(len(self))[index]
            self[:] = [self[each] for each in range(len(self)) if each not in dropped]

    def extend(self, items, /):
        if isinstance(items, list):
            _ops.list.extend(self, items)
        else:
            if isinstance(items, range) and len(items) > _LONG_RANGE:
                _ops.list.repeat([0], len(items))  # Raises MemoryError now, and not once the memory is full.
            for item in items:
                _ops.list.append(self, item)

    def sort(self, *, key=None, reverse: int = False):
        _ops.list.sort(self, self if key is None else [key(item) for item in self.copy()], bool(reverse))

    __rmul__ = __mul__
    __hash__ = _unhashable
    __contains__ = _holds
    __iter__ = _forwards
    __reversed__ = _backwards
    _after = _successor
    count = _count
    index = _index


class range:
    start: int
    stop: int
    step: int
    _length: int

    def __init__(self, first, second=None, step=1, /):
        self.start = 0 if second is None else _as_index(first)
        self.stop = _as_index(first if second is None else second)
        self.step = _as_index(step)
        if self.step == 0:
            raise ValueError("range() arg 3 must not be zero")
        is_empty = self.start >= self.stop if self.step > 0 else self.start <= self.stop
        self._length = 0 if is_empty else -((self.start - self.stop) // self.step)

    def __len__(self): return self._length
    def _has(self, cursor): return cursor < self._length
    def _item(self, cursor): return _ops.int.advance(self.start, cursor, self.step)
    def __hash__(self): return hash(self._identity())
    def __eq__(self, other: range): return self._identity() == other._identity()

    def _identity(self):
        return self._length, self.start if self._length > 0 else 0, self.step if self._length > 1 else 0

    def __repr__(self):
        return f"range({self.start}, {self.stop}" + (")" if self.step == 1 else f", {self.step})")

    def __contains__(self, value):
        if isinstance(value, int):
            return (value - self.start) % self.step == 0 and 0 <= (value - self.start) // self.step < self._length
        return _holds(self, value)

    def __getitem__(self, index):
        if isinstance(index, slice):
            first, last, step = _ops.tuple.resolve_slice(index.start, index.stop, index.step, self._length)
            return range(self.start + first * self.step, self.start + last * self.step, self.step * step)
        position = _position(self, index)
        if not -self._length <= position < self._length:
            raise IndexError("range object index out of range")
        return self._item(position % self._length)

    __iter__ = _forwards
    __reversed__ = _backwards
    _after = _successor
    count = _count
    index = _index
