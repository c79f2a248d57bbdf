"""Strings, which TorchScript takes for their bytes in UTF-8, and its way of printing values.

A byte that has been cut from its character is held as a surrogate until it is joined to the rest again.
"""


def _bytes(text: str): return text.encode("utf-8", "surrogateescape")
def _text(data): return data.decode("utf-8", "surrogateescape")
def _texts(parts): return [_text(part) for part in parts]
def _end(end): return None if end == -1 else end + 1 if end < 0 else end


def _shown(value):
    return _show(_ops.static.forget(value))


def _show(value):
    if isinstance(value, float):
        if abs(value) < 1e10 and value == int(value):
            return f"{value:.0f}."
        return f"{value:.17g}"
    if isinstance(value, complex):
        return f"{_shown(value.real)}{'' if value.imag < 0 else '+'}{_shown(value.imag)}j"
    if isinstance(value, list):
        return "[" + ", ".join([_shown(item) for item in value]) + "]"
    if isinstance(value, tuple):
        return "(" + ", ".join([_shown(item) for item in value]) + (",)" if len(value) == 1 else ")")
    if isinstance(value, dict):
        return "{" + ", ".join([f"{_shown(key)}: {_shown(item)}" for key, item in value.items()]) + "}"
    return str(value)


def aten_str(value): return _shown(value)
def prim_Print(*values): print(" ".join([_shown(value) for value in values]))


def aten_format(pattern: str, *values):
    pieces = pattern.split("{}")
    if len(pieces) > len(values) + 1:
        raise RuntimeError(f"Too few arguments for format string: {pattern}")
    return pieces[0] + "".join([_shown(values[at - 1]) + pieces[at] for at in range(1, len(pieces))])


def aten_percentFormat(pattern: str, given):
    values = given if isinstance(given, tuple) else (given,)
    kinds = [piece[:1] for piece in pattern.replace("%%", "").split("%")[1:]]
    return pattern % tuple([_shown(value) if kind == "s" else value for kind, value in zip(kinds, values, strict=True)])


def aten_lower(text: str): return _text(_bytes(text).lower())
def aten_upper(text: str): return _text(_bytes(text).upper())
def aten_swapcase(text: str): return _text(_bytes(text).swapcase())
def aten_capitalize(text: str): return _text(_bytes(text).capitalize())
def aten_title(text: str): return _text(_bytes(text).title())
def aten_isalnum(text: str): return _bytes(text).isalnum()
def aten_isalpha(text: str): return _bytes(text).isalpha()
def aten_isdigit(text: str): return _bytes(text).isdigit()
def aten_islower(text: str): return _bytes(text).islower()
def aten_isspace(text: str): return _bytes(text).isspace()
def aten_istitle(text: str): return _bytes(text).istitle()
def aten_isupper(text: str): return _bytes(text).isupper()
def aten_strip(text: str, chars: str = " \n\t\f\v"): return _text(_bytes(text).strip(_bytes(chars)))
def aten_lstrip(text: str, chars: str = " \n\t\f\v"): return _text(_bytes(text).lstrip(_bytes(chars)))
def aten_rstrip(text: str, chars: str = " \n\t\f\v"): return _text(_bytes(text).rstrip(_bytes(chars)))
def aten_center(text: str, width: int, fill: str = " "): return _text(_bytes(text).center(width, _bytes(fill)))
def aten_ljust(text: str, width: int, fill: str = " "): return _text(_bytes(text).ljust(width, _bytes(fill)))
def aten_rjust(text: str, width: int, fill: str = " "): return _text(_bytes(text).rjust(width, _bytes(fill)))
def aten_zfill(text: str, width: int): return _text(_bytes(text).rjust(width, b"0"))
def aten_isidentifier(text: str): return text.isascii() and text.isidentifier()
def aten_isprintable(text: str): return text.isascii() and text.isprintable()
def aten_expandtabs(text: str, size: int = 8): return _text(_bytes(text).expandtabs(size))
def aten_join(text: str, parts: list): return _text(_bytes(text.join(parts)))
def aten_replace(text: str, old: str, new: str, count: int = -1): return text.replace(old, new, count)
def aten_partition(text: str, separator: str): return text.partition(separator)
def aten_rpartition(text: str, separator: str): return text.rpartition(separator)
def aten_rsplit(text: str, separator: str = " ", count: int = -1): return text.rsplit(separator, count)
def aten_splitlines(text: str, keepends: bool = False): return _texts(_bytes(text).splitlines(keepends))
def aten_ord(text: str): return ord(_bytes(text))
def aten_chr(code: int): return chr(code)
def aten_hex(number: int): return hex(number)
def aten_oct(number: int): return oct(number)
def aten_bin(number: int): return bin(number)


def aten_find(text: str, part: str, start: int = 0, end: int = -1):
    return _bytes(text).find(_bytes(part), start, _end(end))


def aten_rfind(text: str, part: str, start: int = 0, end: int = -1):
    return _bytes(text).rfind(_bytes(part), start, _end(end))


def aten_rindex(text: str, part: str, start: int = 0, end: int = -1):
    return _bytes(text).rindex(_bytes(part), start, _end(end))


def aten_startswith(text: str, part: str, start: int = 0, end: int = -1):
    return _bytes(text).startswith(_bytes(part), start, _end(end))


def aten_endswith(text: str, part: str, start: int = 0, end: int = -1):
    return _bytes(text).endswith(_bytes(part), start, _end(end))


aten_isdecimal = aten_isnumeric = aten_isdigit
