"""Binary search in sorted sequences. Items are compared only with `<`."""


def _search(a, x, lo, hi, key, after_equals):
    if lo < 0:
        raise ValueError("lo must be non-negative")
    end = len(a) if hi is None or hi == -1 else hi
    while lo < end:
        middle = lo + (end - lo) // 2
        rank = a[middle] if key is None else key(a[middle])
        if not x < rank if after_equals else rank < x:
            lo = middle + 1
        else:
            end = middle
    return lo


def bisect_left(a, x, lo: int = 0, hi: int | None = None, *, key=None):
    return _search(a, x, lo, hi, key, False)


def bisect_right(a, x, lo: int = 0, hi: int | None = None, *, key=None):
    return _search(a, x, lo, hi, key, True)


def insort_left(a, x, lo: int = 0, hi: int | None = None, *, key=None):
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a, x, lo: int = 0, hi: int | None = None, *, key=None):
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
insort = insort_right
