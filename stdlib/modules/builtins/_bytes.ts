"""bytes and bytearray, and the conversions between them and int."""
from ._objects import _unhashable
from ._pieces import _CAPITALIZED, _LOWER, _SWAPPED, _TITLE, _UPPER
from ._pieces import _around_first, _around_last, _centered, _filling, _first_position, _has_any_affix
from ._pieces import _last_position, _without_prefix, _without_suffix, _zero_filled
from ._sequences import _backwards, _forwards, _position, _successor


def _bytes_in(items):
    if isinstance(items, (bytes, bytearray)):
        return _ops.bytes.frozen(items)
    if isinstance(items, (str, int)):
        return _ops.static.reject("expected bytes or an iterable of ints, not {}", items)
    return _ops.bytes.from_list(items if isinstance(items, list) else list(items))


def _bytes_from(source, encoding, errors):
    if isinstance(source, str):
        if encoding is None:
            return _ops.static.reject("string argument without an encoding")
        return source.encode(encoding, errors)
    if encoding is not None:
        return _ops.static.reject("encoding without a string argument")
    if hasattr(source, "__bytes__"):
        return source.__bytes__()
    if not isinstance(source, int):
        return _bytes_in(source)
    if source < 0:
        raise ValueError("negative count")
    return b"\0" * source


def _is_big_endian(byteorder):
    if byteorder != "big" and byteorder != "little":
        raise ValueError("byteorder must be either 'little' or 'big'")
    return byteorder == "big"


def _int_to_bytes(self, length: int = 1, byteorder: str = "big", *, signed: int = False):
    return _ops.bytes.from_int(self, length, _is_big_endian(byteorder), bool(signed))


def _int_from_bytes(items, byteorder, signed):
    return _ops.bytes.to_int(_bytes_in(items), _is_big_endian(byteorder), bool(signed))


class _Binary:
    @staticmethod
    def maketrans(source: bytes | bytearray, target: bytes | bytearray, /):
        if len(source) != len(target):
            raise ValueError("maketrans arguments must have same length")
        table = bytearray(range(256))
        for old, new in zip(source, target):
            table[old] = new
        return bytes(table)

    def __len__(self): return _ops.bytes.length(self)
    def __add__(self, other: bytes | bytearray): return _ops.bytes.concat(self, other)
    def __mul__(self, times: int): return _ops.bytes.repeat(self, times)
    def __mod__(self, arguments): return _ops.bytes.format_percent(self, arguments)
    def __eq__(self, other: bytes | bytearray): return _ops.builtin.equal(self, other)
    def __lt__(self, other: bytes | bytearray): return _ops.builtin.ordered(self, 0, other)
    def __le__(self, other: bytes | bytearray): return _ops.builtin.ordered(self, 1, other)
    def __gt__(self, other: bytes | bytearray): return _ops.builtin.ordered(self, 2, other)
    def __ge__(self, other: bytes | bytearray): return _ops.builtin.ordered(self, 3, other)
    def __contains__(self, part: int | bytes | bytearray): return self.find(part) >= 0
    def _has(self, cursor): return cursor < _ops.bytes.length(self)
    def _item(self, cursor): return _ops.bytes.get(self, cursor)

    def lower(self): return _ops.bytes.recase(self, _LOWER)
    def upper(self): return _ops.bytes.recase(self, _UPPER)
    def swapcase(self): return _ops.bytes.recase(self, _SWAPPED)
    def title(self): return _ops.bytes.recase(self, _TITLE)
    def capitalize(self): return _ops.bytes.recase(self, _CAPITALIZED)

    # U+FFFD stands for the bytes past ASCII, and passes none of the tests.
    def _text(self): return self.decode("ascii", "replace")
    def islower(self): return self._text().islower()
    def isupper(self): return self._text().isupper()
    def istitle(self): return self._text().istitle()
    def isalpha(self): return self._text().isalpha()
    def isalnum(self): return self._text().isalnum()
    def isdigit(self): return self._text().isdigit()
    def isascii(self): return self._text().isascii()
    def isspace(self): return len(self) > 0 and len(self.strip()) == 0

    def strip(self, stripped: bytes | bytearray | None = None, /): return _ops.bytes.strip(self, stripped, True, True)
    def lstrip(self, stripped: bytes | bytearray | None = None, /): return _ops.bytes.strip(self, stripped, True, False)
    def rstrip(self, stripped: bytes | bytearray | None = None, /): return _ops.bytes.strip(self, stripped, False, True)
    def splitlines(self, keepends: int = False): return _ops.bytes.split_lines(self, keepends)
    def join(self, parts, /): return _ops.bytes.join(self, parts if isinstance(parts, list) else list(parts))

    def ljust(self, width: int, fill: bytes | bytearray = b" ", /): return self + _filling(self, width, fill)
    def rjust(self, width: int, fill: bytes | bytearray = b" ", /): return _filling(self, width, fill) + self
    def center(self, width: int, fill: bytes | bytearray = b" ", /): return _centered(self, width, fill)
    def zfill(self, width: int, /): return _zero_filled(self, width, (b"+", b"-"), b"0")
    def expandtabs(self, tabsize: int = 8): return _ops.bytes.expand_tabs(self, tabsize)
    def decode(self, encoding: str = "utf-8", errors: str = "strict"): return _ops.bytes.decode(self, encoding, errors)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return _ops.bytes.slice(self, index.start, index.stop, index.step)
        return _ops.bytes.get(self, _position(self, index))

    def _has_affix(self, part: bytes | bytearray, start, end, last):
        return _ops.bytes.has_affix(self, part, start, end, last)

    def find(self, part: int | bytes | bytearray, start: int | None = None, end: int | None = None, /):
        return _ops.bytes.find(self, part, start, end, False)

    def rfind(self, part: int | bytes | bytearray, start: int | None = None, end: int | None = None, /):
        return _ops.bytes.find(self, part, start, end, True)

    def count(self, part: int | bytes | bytearray, start: int | None = None, end: int | None = None, /):
        return _ops.bytes.count(self, part, start, end)

    def startswith(self, prefix: bytes | bytearray | tuple, start: int | None = None, end: int | None = None, /):
        return _has_any_affix(self, prefix, start, end, False)

    def endswith(self, suffix: bytes | bytearray | tuple, start: int | None = None, end: int | None = None, /):
        return _has_any_affix(self, suffix, start, end, True)

    def split(self, sep: bytes | bytearray | None = None, maxsplit: int = -1):
        return _ops.bytes.split(self, sep, maxsplit, False)

    def rsplit(self, sep: bytes | bytearray | None = None, maxsplit: int = -1):
        return _ops.bytes.split(self, sep, maxsplit, True)

    def replace(self, old: bytes | bytearray, new: bytes | bytearray, count: int = -1, /):
        return _ops.bytes.replace(self, old, new, count)

    def translate(self, table: bytes | bytearray | None, /, delete: bytes | bytearray = b""):
        return _ops.bytes.translate(self, table, delete)

    def hex(self, sep: str | bytes | None = None, bytes_per_sep: int = 1):
        if sep is None:
            return _ops.bytes.to_hex(self, "", 0)
        if len(sep) != 1 or not sep.isascii():
            raise ValueError("sep must be one ASCII character")
        return _ops.bytes.to_hex(self, sep if isinstance(sep, str) else sep.decode(), bytes_per_sep)

    __rmul__ = __mul__
    __iter__ = _forwards
    __reversed__ = _backwards
    _after = _successor
    index = _first_position
    rindex = _last_position
    partition = _around_first
    rpartition = _around_last
    removeprefix = _without_prefix
    removesuffix = _without_suffix


class bytes(_Binary):
    @staticmethod
    def _create_(source=b"", encoding: str | None = None, errors: str = "strict"):
        return _bytes_from(source, encoding, errors)

    @staticmethod
    def fromhex(text: str, /):
        return _ops.bytes.from_hex(text)


class bytearray(_Binary):
    @staticmethod
    def _create_(source=b"", encoding: str | None = None, errors: str = "strict"):
        return _ops.bytes.thawed(_bytes_from(source, encoding, errors))

    @staticmethod
    def fromhex(text: str, /):
        return bytearray(bytes.fromhex(text))

    def append(self, byte: int, /): _ops.bytes.append(self, byte)
    def extend(self, items, /): _ops.bytes.append(self, _bytes_in(items))
    def insert(self, index: int, byte: int, /): self[index:index] = (byte,)
    def remove(self, byte: int, /): del self[self.index(byte)]
    def clear(self): del self[:]
    def reverse(self): self[:] = self[::-1]
    def copy(self): return _ops.bytes.thawed(self)

    def __iadd__(self, other: bytes | bytearray):
        _ops.bytes.append(self, other)
        return self

    def __imul__(self, times: int):
        self[:] = self * times
        return self

    def __setitem__(self, index, value):
        if isinstance(index, slice):
            _ops.bytes.set_slice(self, index.start, index.stop, index.step, _bytes_in(value))
        else:
            _ops.bytes.set(self, _position(self, index), value)

    def __delitem__(self, index):
        if isinstance(index, slice):
            self[index] = b""
        else:
            self.pop(_position(self, index))

    def pop(self, index: int = -1, /):
        byte = self[index]
        self[index:index + 1 or None] = b""
        return byte

    __hash__ = _unhashable
