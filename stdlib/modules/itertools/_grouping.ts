"""Iterators that gather items into tuples or runs."""


def _pairwise(items):
    for left in items:  # Entered at most once, so empty input needs no sentinel.
        for right in items:
            yield left, right
            left = right


def pairwise(iterable, /):
    return _pairwise(_generator_of(iterable))


def _batched(items, size: int):
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield tuple(batch)
            batch.clear()
    if batch:
        yield tuple(batch)


def batched(iterable, n: int):
    if n < 1:
        raise ValueError("n must be at least one")
    return _batched(_generator_of(iterable), n)


def _generators(iterables):
    if _ops.static.is_variadic(iterables):
        return tuple([_generator_of(iterable) for iterable in iterables])
    return (_generator_of(iterables[0]),) + _generators(iterables[1:]) if iterables else ()


def _next_or(source, filler):
    for item in source:
        return item, True
    return filler, False


def _next_row(sources, filler):
    """One item of each source, and whether any source had one. Recursion keeps a type for each position."""
    if _ops.static.is_variadic(sources):
        taken = [_next_or(source, filler) for source in sources]
        return tuple([item for item, _ in taken]), any([found for _, found in taken])
    if not sources:
        return (), False
    item, found = _next_or(sources[0], filler)
    rest, found_more = _next_row(sources[1:], filler)
    return (item,) + rest, found or found_more


def _zip_longest(sources, filler):
    while True:
        row, found = _next_row(sources, filler)
        if not found:
            return
        yield row


def zip_longest(*iterables, fillvalue=None):
    return _zip_longest(_generators(iterables), fillvalue)


class _Runs:
    """What `groupby` and its groups share. Only the latest group yields anything."""

    def __init__(self, items, key):
        self.items, self.key = items, key
        self.waiting = []  # At most one item, with its key: taken from the source, but not yet by a group.
        self.latest = 0

    def has_waiting(self):
        if not self.waiting:
            key = self.key
            for item in self.items:
                self.waiting.append((item if key is None else key(item), item))
                break
        return len(self.waiting) > 0

    def continues(self, label):
        return self.has_waiting() and _ops.value.matches(label, self.waiting[0][0])

    def group(self, label, number: int):
        while self.latest == number and self.continues(label):
            yield self.waiting.pop()[1]

    def groups(self):
        while self.has_waiting():
            label = self.waiting[0][0]
            yield label, self.group(label, self.latest)
            self.latest += 1
            while self.continues(label):
                self.waiting.pop()


def groupby(iterable, key=None):
    return _Runs(_generator_of(iterable), key).groups()
