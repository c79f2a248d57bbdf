"""The methods that str, bytes and bytearray share. Each is written in terms of the others."""

# In the order of rt::Casing.
_LOWER = 0
_UPPER = 1
_FOLDED = 2
_SWAPPED = 3
_TITLE = 4
_CAPITALIZED = 5


def _required(position):
    if position < 0:
        raise ValueError("substring not found")
    return position


def _first_position(text, part, start: int | None = None, end: int | None = None, /):
    return _required(text.find(part, start, end))


def _last_position(text, part, start: int | None = None, end: int | None = None, /):
    return _required(text.rfind(part, start, end))


def _without_prefix(text, prefix, /):
    return text[len(prefix) if text._has_affix(prefix, None, None, False) else 0:]


def _without_suffix(text, suffix, /):
    return text[:len(text) - (len(suffix) if text._has_affix(suffix, None, None, True) else 0)]


def _has_any_affix(text, affixes, start, end, last):
    if not isinstance(affixes, tuple):
        return text._has_affix(affixes, start, end, last)
    for affix in affixes:
        if text._has_affix(affix, start, end, last):
            return True
    return False


def _around(text, separator, position):
    if len(separator) == 0:
        raise ValueError("empty separator")
    end = position + len(separator)
    return text[:position], text[position:end], text[end:]


def _around_first(text, separator, /):
    position = text.find(separator)
    return _around(text, separator, position) if position >= 0 else (text[:], text[:0], text[:0])


def _around_last(text, separator, /):
    position = text.rfind(separator)
    return _around(text, separator, position) if position >= 0 else (text[:0], text[:0], text[:])


def _filling(text, width, fill):
    if len(fill) != 1:
        raise TypeError("The fill character must be exactly one character long")
    return text[:0] + fill * (width - len(text))


def _centered(text, width, fill):
    filling = _filling(text, width, fill)
    before = len(filling) // 2 + (len(filling) & width & 1)
    return filling[:before] + text + filling[before:]


def _zero_filled(text, width, signs, zero):
    sign = 1 if text.startswith(signs) else 0
    return text[:sign] + _filling(text, width, zero) + text[sign:]
