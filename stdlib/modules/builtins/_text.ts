"""str. Its cursor is a byte offset, so that walking text that is not ASCII stays linear."""
from ._pieces import _CAPITALIZED, _FOLDED, _LOWER, _SWAPPED, _TITLE, _UPPER
from ._pieces import _around_first, _around_last, _centered, _filling, _first_position, _has_any_affix
from ._pieces import _last_position, _without_prefix, _without_suffix, _zero_filled
from ._sequences import _backwards, _forwards, _position


def _ordinal(key):
    if not isinstance(key, str):
        return +key
    if len(key) != 1:
        raise ValueError("string keys in translate table must be of length 1")
    return ord(key)


def _translated(character, table):
    try:
        mapped = table[ord(character)]
    except LookupError:
        return character
    return "" if mapped is None else chr(mapped) if isinstance(mapped, int) else mapped


class str:
    @staticmethod
    def _create_(object="", encoding: str | None = None, errors: str | None = None):
        if encoding is None and errors is None:
            return object if isinstance(object, str) and type(object) is str else _ops.value.str(object)
        return _ops.bytes.decode(object, encoding or "utf-8", errors or "strict")

    @staticmethod
    def maketrans(source: str | dict, target: str | None = None, deleted: str = "", /):
        if isinstance(source, dict):
            return {_ordinal(key): value for key, value in source.items()}
        if target is None:
            return _ops.static.reject("if you give only one argument to maketrans it must be a dict")
        if len(source) != len(target):
            raise ValueError("the first two maketrans arguments must have equal length")
        return {ord(old): ord(new) for old, new in zip(source, target)} | {ord(old): None for old in deleted}

    def __len__(self): return _ops.str.length(self)
    def __add__(self, other: str): return _ops.str.concat(self, other)
    def __mul__(self, times: int): return _ops.str.repeat(self, times)
    def __eq__(self, other: str): return _ops.str.equal(self, other)
    def __lt__(self, other: str): return _ops.str.less(self, other)
    def __gt__(self, other: str): return _ops.str.less(other, self)
    def __le__(self, other: str): return not self > other
    def __ge__(self, other: str): return not self < other
    def __contains__(self, part: str): return _ops.str.contains(self, part)
    def _has(self, cursor): return cursor < _ops.str.byte_length(self)
    def _item(self, cursor): return _ops.str.at_byte(self, cursor)
    def _after(self, cursor): return _ops.str.next_byte(self, cursor)
    def _has_affix(self, part: str, start, end, last): return _ops.str.has_affix(self, part, start, end, last)

    def lower(self): return _ops.str.recase(self, _LOWER)
    def upper(self): return _ops.str.recase(self, _UPPER)
    def casefold(self): return _ops.str.recase(self, _FOLDED)
    def swapcase(self): return _ops.str.recase(self, _SWAPPED)
    def title(self): return _ops.str.recase(self, _TITLE)
    def capitalize(self): return _ops.str.recase(self, _CAPITALIZED)

    def islower(self): return _ops.str.has_casing(self, _LOWER)
    def isupper(self): return _ops.str.has_casing(self, _UPPER)
    def istitle(self): return _ops.str.has_casing(self, _TITLE)
    def isspace(self): return _ops.str.is_space(self)
    def isalpha(self): return _ops.str.is_alpha(self)
    def isalnum(self): return _ops.str.is_alphanumeric(self)
    def isdecimal(self): return _ops.str.is_decimal(self)
    def isdigit(self): return _ops.str.is_digit(self)
    def isnumeric(self): return _ops.str.is_numeric(self)
    def isidentifier(self): return _ops.str.is_identifier(self)
    def isprintable(self): return len(self) == 0 or _ops.str.is_printable(self)
    def isascii(self): return len(self) == _ops.str.byte_length(self)

    def strip(self, characters: str | None = None, /): return _ops.str.strip(self, characters, True, True)
    def lstrip(self, characters: str | None = None, /): return _ops.str.strip(self, characters, True, False)
    def rstrip(self, characters: str | None = None, /): return _ops.str.strip(self, characters, False, True)
    def split(self, sep: str | None = None, maxsplit: int = -1): return _ops.str.split(self, sep, maxsplit, False)
    def rsplit(self, sep: str | None = None, maxsplit: int = -1): return _ops.str.split(self, sep, maxsplit, True)
    def splitlines(self, keepends: int = False): return _ops.str.split_lines(self, keepends)
    def join(self, parts, /): return _ops.str.join(self, parts if isinstance(parts, list) else list(parts))
    def replace(self, old: str, new: str, count: int = -1, /): return _ops.str.replace(self, old, new, count)

    def ljust(self, width: int, fill: str = " ", /): return self + _filling(self, width, fill)
    def rjust(self, width: int, fill: str = " ", /): return _filling(self, width, fill) + self
    def center(self, width: int, fill: str = " ", /): return _centered(self, width, fill)
    def zfill(self, width: int, /): return _zero_filled(self, width, ("+", "-"), "0")
    def expandtabs(self, tabsize: int = 8): return _ops.str.expand_tabs(self, tabsize)
    def encode(self, encoding: str = "utf-8", errors: str = "strict"): return _ops.bytes.encode(self, encoding, errors)
    def format(self, /, *positional, **named): return _ops.str.format(self, positional, named)

    def __mod__(self, arguments):
        if hasattr(arguments, "__missing__"):
            # Native code sees only the keys that a dictionary already has.
            names = [part.partition(")")[0] for part in self.replace("%%", "").split("%(")[1:]]
            if names:
                return _ops.value.format_percent(self, {name: arguments[name] for name in names})
        return _ops.value.format_percent(self, arguments)

    def format_map(self, mapping, /):
        return _ops.str.format(self, (), {name: mapping[name] for name in _ops.str.field_names(self)})

    def __getitem__(self, index):
        if isinstance(index, slice):
            return _ops.str.slice(self, index.start, index.stop, index.step)
        return _ops.str.get(self, _position(self, index))

    def find(self, part: str, start: int | None = None, end: int | None = None, /):
        return _ops.str.find(self, part, start, end, False)

    def rfind(self, part: str, start: int | None = None, end: int | None = None, /):
        return _ops.str.find(self, part, start, end, True)

    def count(self, part: str, start: int | None = None, end: int | None = None, /):
        return _ops.str.count(self, part, start, end)

    def startswith(self, prefix: str | tuple, start: int | None = None, end: int | None = None, /):
        return _has_any_affix(self, prefix, start, end, False)

    def endswith(self, suffix: str | tuple, start: int | None = None, end: int | None = None, /):
        return _has_any_affix(self, suffix, start, end, True)

    def translate(self, table, /):
        if isinstance(table, dict) and not hasattr(table, "__missing__"):
            return _ops.str.translate(self, table)
        return "".join([_translated(character, table) for character in self])

    __rmul__ = __mul__
    __iter__ = _forwards
    __reversed__ = _backwards
    index = _first_position
    rindex = _last_position
    partition = _around_first
    rpartition = _around_last
    removeprefix = _without_prefix
    removesuffix = _without_suffix
