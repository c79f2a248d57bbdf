"""deque, as two stacks back to back. When one runs out it takes half of the other, so each end is O(1) on average."""


def _refill(empty, other):
    if not other:
        raise IndexError("pop from an empty deque")
    half = (len(other) + 1) // 2
    empty.extend(other[half - 1::-1])
    del other[:half]


class deque:
    _front: list
    _back: list
    _limit: int
    _changes: int

    def __init__(self, iterable=(), maxlen: int | None = None):
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._front = []
        self._back = []
        self._limit = -1 if maxlen is None else maxlen
        self._changes = 0
        self.extend(iterable)

    @property
    def maxlen(self): return None if self._limit < 0 else self._limit

    def _list(self): return self._front[::-1] + self._back
    def __len__(self): return len(self._front) + len(self._back)
    def __contains__(self, value): return value in self._front or value in self._back
    def __iter__(self): return self._walk(range(len(self)), self._changes)
    def __reversed__(self): return self._walk(range(len(self) - 1, -1, -1), self._changes)
    def __eq__(self, other: deque): return self._list() == other._list()
    def __lt__(self, other: deque): return self._list() < other._list()
    def __le__(self, other: deque): return self._list() <= other._list()
    def __add__(self, other: deque): return type(self)(self._list() + other._list(), self.maxlen)
    def __mul__(self, times: int): return type(self)(self._list() * times, self.maxlen)
    def copy(self): return type(self)(self._list(), self.maxlen)
    def count(self, value, /): return self._list().count(value)
    def remove(self, value, /): del self[self.index(value)]
    def clear(self): self._assign([])
    def reverse(self): self._assign(self._list()[::-1])

    def _assign(self, items):
        self._changes += 1
        self._front.clear()
        self._back[:] = items

    def __repr__(self):
        return f"{type(self).__name__}({self._list()}" + (")" if self._limit < 0 else f", maxlen={self._limit})")

    def _walk(self, indices, changes):
        for index in indices:
            if self._changes != changes:
                break
            yield self._item(index)
        if self._changes != changes:
            raise RuntimeError("deque mutated during iteration")

    def index(self, value, start: int = 0, stop: int = 9223372036854775807, /):
        for index in range(len(self))[start:stop]:
            if _ops.value.matches(self._item(index), value):
                return index
        raise ValueError(f"{value!r} is not in deque")

    def _locate(self, index):
        if not -len(self) <= index < len(self):
            raise IndexError("deque index out of range")
        offset = (index + len(self) if index < 0 else index) - len(self._front)
        return (self._back, offset) if offset >= 0 else (self._front, -1 - offset)

    def __getitem__(self, index: int):
        stack, position = self._locate(index)
        return stack[position]

    _item = __getitem__  # A subclass's own does not change what is iterated or searched.

    def __setitem__(self, index: int, value):
        stack, position = self._locate(index)
        stack[position] = value

    def __delitem__(self, index: int):
        stack, position = self._locate(index)
        self._changes += 1
        del stack[position]

    def append(self, item, /):
        self._changes += 1
        self._back.append(item)
        if 0 <= self._limit < len(self):
            self.popleft()

    def appendleft(self, item, /):
        self._changes += 1
        self._front.append(item)
        if 0 <= self._limit < len(self):
            self.pop()

    def pop(self):
        if not self._back:
            _refill(self._back, self._front)
        self._changes += 1
        return self._back.pop()

    def popleft(self):
        if not self._front:
            _refill(self._front, self._back)
        self._changes += 1
        return self._front.pop()

    def extend(self, iterable, /):
        for item in list(iterable) if iterable is self else iterable:
            deque.append(self, item)

    def extendleft(self, iterable, /):
        for item in list(iterable) if iterable is self else iterable:
            deque.appendleft(self, item)

    def __iadd__(self, iterable):
        self.extend(iterable)
        return self

    def insert(self, index: int, item, /):
        if len(self) == self._limit:
            raise IndexError("deque already at its maximum size")
        items = self._list()
        items.insert(index, item)
        self._assign(items)

    def rotate(self, n: int = 1, /):
        steps = n % max(len(self), 1)
        if 2 * steps <= len(self):
            for _ in range(steps):
                deque.appendleft(self, deque.pop(self))
        else:
            for _ in range(len(self) - steps):
                deque.append(self, deque.popleft(self))

    __copy__ = copy
