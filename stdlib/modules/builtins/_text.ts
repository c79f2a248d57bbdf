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


def _all_in(text, categories):
    return len(text) > 0 and all([_ops.str.category(character).startswith(categories) for character in text])


def _search(text, part, start, end, last):
    first, stop, _ = _ops.tuple.resolve_slice(start, end, 1, len(text))
    if first > stop or (start is not None and start > len(text)):
        return -1
    found = _ops.str.find(text if stop - first == len(text) else text[first:stop], part, last)
    return first + found if found >= 0 else -1


def _required(position):
    if position < 0:
        raise ValueError("substring not found")
    return position


class str:
    @staticmethod
    def _create_(value="", /):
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
    def count(self, part: str, /): return len(self.split(part)) - 1 if part else len(self) + 1
    def ljust(self, width: int, fill: str = " ", /): return self + _filling(self, width, fill)
    def rjust(self, width: int, fill: str = " ", /): return _filling(self, width, fill) + self
    def isspace(self): return len(self) > 0 and not self.strip()
    def isalpha(self): return _all_in(self, "L")
    def isalnum(self): return _all_in(self, ("L", "N"))
    def isdecimal(self): return _all_in(self, "Nd")
    def isascii(self): return len(self) == _ops.str.byte_length(self)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return _ops.str.slice(self, index.start, index.stop, index.step)
        return _ops.str.get(self, _position(self, index))

    def find(self, part: str, start: int | None = None, end: int | None = None, /):
        return _search(self, part, start, end, False)

    def rfind(self, part: str, start: int | None = None, end: int | None = None, /):
        return _search(self, part, start, end, True)

    def index(self, part: str, start: int | None = None, end: int | None = None, /):
        return _required(self.find(part, start, end))

    def rindex(self, part: str, start: int | None = None, end: int | None = None, /):
        return _required(self.rfind(part, start, end))

    def center(self, width: int, fill: str = " ", /):
        filling = _filling(self, width, fill)
        before = len(filling) // 2 + (len(filling) & width & 1)
        return filling[:before] + self + filling[before:]

    def zfill(self, width: int, /):
        sign = 1 if self.startswith(("+", "-")) else 0
        return self[:sign] + _filling(self, width, "0") + self[sign:]

    def rsplit(self, sep: str | None = None, maxsplit: int = -1):
        return [part[::-1] for part in self[::-1].split(None if sep is None else sep[::-1], maxsplit)][::-1]

    def splitlines(self, keepends: int = False):
        lines = []
        line = []
        previous = ""
        for character in self:
            if character == "\n" and previous == "\r":
                lines[-1] += character if keepends else ""
            elif character in "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029":
                lines.append("".join(line) + (character if keepends else ""))
                line.clear()
            else:
                line.append(character)
            previous = character
        return lines + ["".join(line)] if line else lines

    def rpartition(self, separator: str, /):
        parts = self.rsplit(separator, 1)
        return (parts[0], separator, parts[1]) if len(parts) == 2 else ("", "", self)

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
