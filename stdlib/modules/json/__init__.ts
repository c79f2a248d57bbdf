"""JSON to and from strings and files."""
from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder

_ENCODING = ("skipkeys", "ensure_ascii", "check_circular", "allow_nan", "cls", "indent", "separators", "default",
             "sort_keys")
_DECODING = ("cls", "object_hook", "parse_float", "parse_int", "parse_constant", "strict", "object_pairs_hook")


def _text_of(data):
    """The first character is ASCII, so its zero bytes show the encoding."""
    if data.startswith((b"\xff\xfe\0\0", b"\0\0\xfe\xff")):
        encoding = "utf-32"
    elif data.startswith((b"\xff\xfe", b"\xfe\xff")):
        encoding = "utf-16"
    elif data.startswith(b"\0"):
        encoding = "utf-32-be" if data.startswith(b"\0\0") else "utf-16-be"
    elif data.startswith(b"\0", 1):
        encoding = "utf-32-le" if data.startswith(b"\0\0", 2) else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    return data.decode(encoding, "surrogatepass")


def dumps(obj, *, cls=None, default=None, **options: _ENCODING):
    if cls is None and default is None:
        return JSONEncoder(**options)._write(obj, False) or ""
    return (JSONEncoder if cls is None else cls)(default=default, **options).encode(obj)


def dump(obj, fp, **options: _ENCODING):
    fp.write(dumps(obj, **options))


def loads(s: str | bytes | bytearray, *, cls=None, **options: _DECODING):
    if isinstance(s, str) and s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    return (JSONDecoder if cls is None else cls)(**options).decode(s if isinstance(s, str) else _text_of(s))


def load(fp, **options: _DECODING):
    return loads(fp.read(), **options)
