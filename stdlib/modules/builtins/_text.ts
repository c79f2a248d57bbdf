"""str. Its cursor is a byte offset, so that walking text that is not ASCII stays linear."""
from ._sequences import _backwards, _forwards, _position


def _matches_any(text, parts, at_start):
    for part in parts if isinstance(parts, tuple) else (parts,):
        if _ops.str.starts_with(text, part) if at_start else _ops.str.ends_with(text, part):
            return True
    return False


def _filling(text, width, fill):
    if len(fill) != 1:
        raise TypeError("The fill character must be exactly one character long")
    return fill * (width - len(text))


class str:
    @staticmethod
    def __new__(value="", /):
        return value if isinstance(value, str) else _ops.value.str(value)

    def __len__(self): return _ops.str.length(self)
    def __add__(self, other: str): return _ops.str.concat(self, other)
    def __mul__(self, times: int): return _ops.str.repeat(self, times)
    def __mod__(self, arguments): return _ops.value.format_percent(self, arguments)
    def __eq__(self, other: str): return _ops.str.equal(self, other)
    def __lt__(self, other: str): return _ops.str.less(self, other)
    def __gt__(self, other: str): return _ops.str.less(other, self)
    def __le__(self, other: str): return not self > other
    def __ge__(self, other: str): return not self < other
    def __contains__(self, part: str): return _ops.str.find(self, part, False) >= 0
    def _has(self, cursor): return cursor < _ops.str.byte_length(self)
    def _item(self, cursor): return _ops.str.at_byte(self, cursor)
    def _after(self, cursor): return _ops.str.next_byte(self, cursor)
    def upper(self): return _ops.str.upper(self)
    def lower(self): return _ops.str.lower(self)
    def strip(self, characters: str | None = None, /): return _ops.str.strip(self, characters, True, True)
    def lstrip(self, characters: str | None = None, /): return _ops.str.strip(self, characters, True, False)
    def rstrip(self, characters: str | None = None, /): return _ops.str.strip(self, characters, False, True)
    def split(self, sep: str | None = None, maxsplit: int = -1): return _ops.str.split(self, sep, maxsplit)
    def join(self, parts, /): return _ops.str.join(self, parts if isinstance(parts, list) else list(parts))
    def startswith(self, prefix: str | tuple, /): return _matches_any(self, prefix, True)
    def endswith(self, suffix: str | tuple, /): return _matches_any(self, suffix, False)
    def removeprefix(self, prefix: str, /): return self[len(prefix):] if self.startswith(prefix) else self
    def removesuffix(self, suffix: str, /): return self[:len(self) - len(suffix)] if self.endswith(suffix) else self
    def rfind(self, part: str, /): return _ops.str.find(self, part, True)
    def count(self, part: str, /): return len(self.split(part)) - 1 if part else len(self) + 1
    def ljust(self, width: int, fill: str = " ", /): return self + _filling(self, width, fill)
    def rjust(self, width: int, fill: str = " ", /): return _filling(self, width, fill) + self
    def isspace(self): return len(self) > 0 and not self.strip()

    def __getitem__(self, index):
        if isinstance(index, slice):
            return _ops.str.slice(self, index.start, index.stop, index.step)
        return _ops.str.get(self, _position(self, index))

    def find(self, part: str, start: int = 0, /):
        skipped = max(0, start + len(self)) if start < 0 else start
        found = _ops.str.find(self[skipped:] if skipped else self, part, False)
        return skipped + found if found >= 0 and skipped <= len(self) else -1

    def index(self, part: str, start: int = 0, /):
        found = self.find(part, start)
        if found < 0:
            raise ValueError("substring not found")
        return found

    def replace(self, old: str, new: str, count: int = -1, /):
        if old:
            return new.join(self.split(old, count))
        gaps = len(self) + 1 if count < 0 else min(count, len(self) + 1)
        return "".join([new + self[index:index + 1] for index in range(gaps)]) + self[gaps:]

    def partition(self, separator: str, /):
        parts = self.split(separator, 1)
        return (parts[0], separator, parts[1]) if len(parts) == 2 else (self, "", "")

    __rmul__ = __mul__
    __iter__ = _forwards
    __reversed__ = _backwards
