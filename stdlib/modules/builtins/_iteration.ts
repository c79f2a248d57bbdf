"""Iterators, and the built-in functions that make or consume them."""
from ._sequences import _backwards


class generator:
    def __iter__(self): return self
    def close(self): _ops.generator.close(self)
    def throw(self, exception, /): return _ops.static.raise_inside(self, _as_exception(exception))

    def __next__(self):
        for item in self:
            return item
        raise _end_of(self)


def _end_of(finished):
    result = _ops.static.result(finished)
    return StopIteration() if result is None else StopIteration(result)


def _until(function, sentinel):
    while not _ops.value.matches(item := function(), sentinel):
        yield item


def _drain(iterator):
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def _by_index(sequence):
    index = 0
    while True:
        try:
            item = sequence[index]
        except IndexError:
            return
        yield item
        index += 1


def _generator_of(iterable):
    iterator = iter(iterable)
    return iterator if isinstance(iterator, generator) else _drain(iterator)


def _contains(iterable, value):
    for item in iterable:
        if _ops.value.matches(item, value):
            return True
    return False


def iter(iterable, /, *sentinel):
    if sentinel:
        return _until(iterable, sentinel[0])
    if not hasattr(iterable, "__iter__") and hasattr(iterable, "__getitem__"):
        return _by_index(iterable)
    return iterable.__iter__()


def next(iterator, /, *default):
    if not default:
        return iterator.__next__()
    for item in iterator if isinstance(iterator, generator) else _drain(iterator):
        return item
    return default[0]


def reversed(sequence, /):
    if not hasattr(sequence, "__reversed__") and hasattr(sequence, "__getitem__"):
        return _backwards(sequence)
    return sequence.__reversed__()


def enumerate(iterable, start: int = 0):
    for item in iterable:
        yield start, item
        start += 1


def _zip(first, rest, strict):
    if not rest:
        for item in first:
            yield (item,)
        return
    others = _zip(rest[0], rest[1:], strict)
    for item in first:
        for tail in others:
            yield (item,) + tail
            break
        else:
            if strict:
                raise ValueError("zip() arguments have different lengths")
            return
    if strict:
        for _ in others:
            raise ValueError("zip() arguments have different lengths")


def _zip_any_number(iterables, strict):
    sources = [_generator_of(each) for each in iterables]
    while sources:
        items = []
        for source in sources:
            for item in source:
                # Which position has which type is lost, as in `names, ages = zip(*people)`.
                items.append(_ops.static.unsure(item))
                break
            else:
                if strict and (items or any([True for other in sources for _ in other])):
                    raise ValueError("zip() arguments have different lengths")
                return
        yield tuple(items)


def zip(*iterables, strict: bool = False):
    if _ops.static.is_variadic(iterables):
        yield from _zip_any_number(iterables, strict)
    elif iterables:
        yield from _zip(iterables[0], iterables[1:], strict)


def map(function, iterable, /, *others):
    if others:
        for items in zip(iterable, *others):
            yield function(*items)
    else:
        for item in iterable:
            yield function(item)


def filter(function, iterable, /):
    for item in iterable:
        if item if function is None else function(item):
            yield item


def sorted(iterable, /, *, key=None, reverse: int = False):
    items = list(iterable)
    items.sort(key=key, reverse=reverse)
    return items


def sum(iterable, /, start=...):
    if isinstance(start, str):
        return _ops.static.reject("sum() can't sum strings; use ''.join() instead")
    # Floats are summed with Neumaier's compensation, as in Python.
    total = (0.0 if _ops.static.holds_floats(iterable) else 0) if start is ... else start
    lost = 0.0
    for item in iterable:
        if isinstance(item, float) and isinstance(total, float):
            exact = total + item
            lost += (total - exact) + item if abs(total) >= abs(item) else (item - exact) + total
            total = exact
        else:
            total = total + item
    if isinstance(total, float) and lost != 0.0 and lost - lost == 0.0:
        return total + lost
    return total


def any(iterable, /):
    for item in iterable:
        if item:
            return True
    return False


def all(iterable, /):
    for item in iterable:
        if not item:
            return False
    return True


def _extreme(items, key, default, greatest):
    found = False
    for item in items:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if greatest else rank < best_rank):
            found, best, best_rank = True, item, rank
    if found:
        return best
    if default is ...:
        raise ValueError(("max" if greatest else "min") + "() iterable argument is empty")
    return default


def max(first, /, *others, key=None, default=...):
    if not others:
        return _extreme(first, key, default, True)
    if len(others) == 1 and key is None:
        return others[0] if others[0] > first else first
    return _extreme((first,) + others, key, default, True)


def min(first, /, *others, key=None, default=...):
    if not others:
        return _extreme(first, key, default, False)
    if len(others) == 1 and key is None:
        return others[0] if others[0] < first else first
    return _extreme((first,) + others, key, default, False)
