"""Iterators that make, join, cut or transform a stream of items."""


class count:
    def __init__(self, start=0, step=1):
        if not hasattr(start, "__neg__") or not hasattr(step, "__neg__"):
            _ops.static.reject("count() needs numbers, not {} and {}", start, step)
        self._next, self._step = start, step

    def __iter__(self): return self

    def __next__(self):
        current = self._next
        self._next = current + self._step
        return current

    def __repr__(self):
        by_one = isinstance(self._step, int) and self._step == 1
        return f"count({self._next!r})" if by_one else f"count({self._next!r}, {self._step!r})"


def repeat(object, times: int | None = None):
    done = 0
    while times is None or done < times:
        yield object
        done += 1


def _cycle(items):
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        for item in seen:
            yield item


def _flatten(iterables):
    for iterable in iterables:
        for item in iterable:
            yield item


class chain:
    """A class only so that it can have `from_iterable`."""

    def __init__(self, *iterables): self._items = _flatten(iterables)
    def __iter__(self): return self._items
    def __next__(self): return next(self._items)

    @staticmethod
    def from_iterable(iterables, /): return _flatten(_generator_of(iterables))


def _accumulate(items, function, initial):
    if initial is None:
        for total in items:
            break
        else:
            return
    else:
        total = initial
    yield total
    for item in items:
        total = total + item if function is None else function(total, item)
        yield total


def _compress(items, selectors):
    for item, selected in zip(items, selectors):
        if selected:
            yield item


def _dropwhile(predicate, items):
    dropping = True
    for item in items:
        if not (dropping and predicate(item)):
            dropping = False
            yield item


def _takewhile(predicate, items):
    for item in items:
        if not predicate(item):
            return
        yield item


def _filterfalse(predicate, items):
    for item in items:
        if not (item if predicate is None else predicate(item)):
            yield item


def _starmap(function, items):
    for arguments in items:
        yield function(*arguments)


def cycle(iterable, /): return _cycle(_generator_of(iterable))
def accumulate(iterable, func=None, *, initial=None): return _accumulate(_generator_of(iterable), func, initial)
def compress(data, selectors): return _compress(_generator_of(data), _generator_of(selectors))
def dropwhile(predicate, iterable, /): return _dropwhile(predicate, _generator_of(iterable))
def takewhile(predicate, iterable, /): return _takewhile(predicate, _generator_of(iterable))
def filterfalse(predicate, iterable, /): return _filterfalse(predicate, _generator_of(iterable))
def starmap(function, iterable, /): return _starmap(function, _generator_of(iterable))


def _islice(items, start: int, stop, step: int):
    # Exactly max(start, stop) items are taken, which shows when the source is used again.
    if start == 0 and stop == 0:
        return
    position = 0
    for item in items:
        if position >= start and (step == 1 or (position - start) % step == 0):
            yield item
        position += 1
        if stop is not None and position >= stop and position >= start:
            return


def islice(iterable, first, second=..., step=None, /):
    start = 0 if first is None or second is ... else _as_index(first)
    last = first if second is ... else second
    stop = None if last is None else _as_index(last)
    stride = 1 if step is None else _as_index(step)
    if start < 0 or (stop is not None and stop < 0):
        raise ValueError("indices for islice() must be None or non-negative")
    if stride < 1:
        raise ValueError("step for islice() must be None or positive")
    return _islice(_generator_of(iterable), start, stop, stride)


class _Link:
    def __init__(self, item):
        self.item = item
        self.following = None


class _Start:
    def __init__(self):
        self.following = None


def _branch(items, link):
    while True:
        following = link.following
        if following is None:
            for item in items:
                following = link.following = _Link(item)
                break
            else:
                return
        link = following
        yield following.item


def tee(iterable, n: int = 2, /):
    if n < 0:
        raise ValueError("n must be >= 0")
    # The branches walk one linked list, whose links are freed once all have passed them.
    items, start = _generator_of(iterable), _Start()
    return tuple([_branch(items, start) for _ in range(n)])
