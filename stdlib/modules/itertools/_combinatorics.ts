"""Products, permutations and combinations, in the order of the items' positions."""


def _pools(iterables):
    return (tuple(list(iterables[0])),) + _pools(iterables[1:]) if iterables else ()


def _nested_product(chosen, pools):
    """For a number of pools that is known when compiling, so that each position keeps its type."""
    if len(pools) == 1:
        for item in pools[0]:
            yield chosen + (item,)
    elif pools:
        for item in pools[0]:
            yield from _nested_product(chosen + (item,), pools[1:])
    else:
        yield chosen


def _counted_product(pools):
    if not all(pools):
        return
    digits = [0] * len(pools)
    row = [pool[0] for pool in pools]
    while True:
        yield tuple(row)
        for at in range(len(pools) - 1, -1, -1):
            digits[at] = (digits[at] + 1) % len(pools[at])
            row[at] = pools[at][digits[at]]
            if digits[at]:
                break
        else:
            return


def product(*iterables, repeat: int | None = None):
    if repeat is None and not _ops.static.is_variadic(iterables):
        return _nested_product((), _pools(iterables))
    times = 1 if repeat is None else _length(repeat, "repeat")
    return _counted_product([list(iterable) for iterable in iterables if times] * times)


def _length(value: int, name: str):
    if value < 0:
        raise ValueError(f"{name} must be non-negative")
    return value


def _permutations(pool, length: int):
    size = len(pool)
    if length > size:
        return
    # The items after a position stay in their first order whenever that position changes.
    turns = [0] * length
    while True:
        yield tuple(pool[:length])
        for at in range(length - 1, -1, -1):
            turns[at] += 1
            other = at + turns[at]
            if other < size:
                pool[at], pool[other] = pool[other], pool[at]
                break
            pool.append(pool.pop(at))
            turns[at] = 0
        else:
            return


def permutations(iterable, r: int | None = None):
    pool = list(iterable)
    return _permutations(pool, len(pool) if r is None else _length(r, "r"))


def _combinations(pool, length: int, gap: int):
    """Each chosen position is at least `gap` past the one before."""
    last_start = len(pool) - 1 - gap * (length - 1)
    if length > 0 and last_start < 0:
        return
    positions = [at * gap for at in range(length)]
    while True:
        yield tuple([pool[position] for position in positions])
        at = length - 1
        while at >= 0 and positions[at] == last_start + at * gap:
            at -= 1
        if at < 0:
            return
        positions[at] += 1
        for later in range(at + 1, length):
            positions[later] = positions[later - 1] + gap


def combinations(iterable, r: int): return _combinations(list(iterable), _length(r, "r"), 1)
def combinations_with_replacement(iterable, r: int): return _combinations(list(iterable), _length(r, "r"), 0)
