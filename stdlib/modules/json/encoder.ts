"""Writing JSON. Native code writes it; only `default` is called from here."""


def _plain(value, default, enclosing):
    """The value with whatever JSON has no form for replaced by what `default` makes of it."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    if id(value) in enclosing:
        raise ValueError("Circular reference detected")
    enclosing.add(id(value))
    if isinstance(value, dict):
        plain = {key: _plain(item, default, enclosing) for key, item in value.items()}
    elif isinstance(value, (list, tuple)):
        plain = [_plain(item, default, enclosing) for item in value]
    else:
        plain = _plain(_ops.static.forget(default(value)), default, enclosing)
    enclosing.remove(id(value))
    return plain


class JSONEncoder:
    def __init__(self, *, skipkeys: int = False, ensure_ascii: int = True, check_circular: int = True,
                 allow_nan: int = True, sort_keys: int = False, indent: int | str | None = None, separators=None,
                 default=None):
        self.skipkeys, self.ensure_ascii, self.check_circular = skipkeys, ensure_ascii, check_circular
        self.allow_nan, self.sort_keys, self.indent = allow_nan, sort_keys, indent
        if separators is None:
            self.item_separator, self.key_separator = ", " if indent is None else ",", ": "
        else:
            self.item_separator, self.key_separator = separators
        self._default = default

    def default(self, o):
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def _write(self, value, lenient):
        indent = " " * self.indent if isinstance(self.indent, int) else self.indent
        return _ops.json.write(value, indent, self.item_separator, self.key_separator, self.skipkeys, self.ensure_ascii,
                               self.allow_nan, self.sort_keys, lenient)

    def encode(self, o):
        text = self._write(o, True)
        if text is None:
            default = self.default if self._default is None else self._default
            text = self._write(_plain(_ops.static.forget(o), default, set()), False)
        return text or ""

    def iterencode(self, o):
        yield self.encode(o)
