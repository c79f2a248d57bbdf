"""Counter."""
from .abc import Mapping


def _count_of(entry):
    return entry[1]


class Counter(dict):
    def __init__(self, iterable=None, /, **counts): self.update(iterable, **counts)
    def __missing__(self, key): return 0
    def __delitem__(self, key): self.pop(key, None)
    def __repr__(self): return f"{type(self).__name__}({dict(self.most_common()) if self else ''})"
    def total(self): return sum(self.values())
    def copy(self): return type(self)(self)
    def elements(self): return (key for key, count in self.items() for _ in range(count))

    def most_common(self, n: int | None = None):
        entries = sorted(self.items(), key=_count_of, reverse=True)
        return entries if n is None else entries[:max(n, 0)]

    def update(self, iterable=None, /, **counts):
        self._add(iterable, 1)
        self._add(counts, 1)

    def subtract(self, iterable=None, /, **counts):
        self._add(iterable, -1)
        self._add(counts, -1)

    def _add(self, source, sign):
        if isinstance(source, Mapping):
            for key, count in source.items():
                self[key] = self.get(key, 0) + sign * count
        elif source is not None:
            for key in source:
                self[key] = self.get(key, 0) + sign

    def _keys_with(self, other):
        return [*self, *[key for key in other if key not in self]]

    def _combined(self, other, combine):
        result = Counter()
        for key in self._keys_with(other):
            count = combine(self[key], other[key])
            if count > 0:
                result[key] = count
        return result

    def _become(self, other):
        self.clear()
        self.update(other)
        return self

    def __add__(self, other: Counter): return self._combined(other, lambda own, theirs: own + theirs)
    def __sub__(self, other: Counter): return self._combined(other, lambda own, theirs: own - theirs)
    def __or__(self, other: Counter): return self._combined(other, max)
    def __and__(self, other: Counter): return self._combined(other, min)
    def __iadd__(self, other): return self._become(self + Counter(other))
    def __isub__(self, other): return self._become(self - Counter(other))
    def __ior__(self, other): return self._become(self | Counter(other))
    def __iand__(self, other): return self._become(self & Counter(other))
    def __pos__(self): return self + Counter()
    def __neg__(self): return Counter() - self
    def __le__(self, other: Counter): return all([self[key] <= other[key] for key in self._keys_with(other)])
    def __ge__(self, other: Counter): return other <= self
    def __lt__(self, other: Counter): return self <= other and self != other
    def __gt__(self, other: Counter): return other < self

    def __eq__(self, other: dict | Counter):
        if isinstance(other, Counter):
            return all([self[key] == other[key] for key in self._keys_with(other)])
        return super().__eq__(other)
