"""Reading JSON. Native code parses it; only the hooks are called from here."""


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int):
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno = doc.count("\n", 0, pos) + 1
        self.colno = pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


def _skip_spaces(text, position):
    while position < len(text) and text[position] in " \t\n\r":
        position += 1
    return position


class JSONDecoder:
    def __init__(self, *, object_hook=None, parse_float=None, parse_int=None, parse_constant=None, strict: bool = True,
                 object_pairs_hook=None):
        self.object_hook, self.object_pairs_hook = object_hook, object_pairs_hook
        self.parse_float, self.parse_int, self.parse_constant = parse_float, parse_int, parse_constant
        self.strict = strict

    def decode(self, s: str):
        value, end = self.raw_decode(s, _skip_spaces(s, 0))
        end = _skip_spaces(s, end)
        if end != len(s):
            raise JSONDecodeError("Extra data", s, end)
        return value

    def raw_decode(self, s: str, idx: int = 0):
        if (self.object_hook is None and self.object_pairs_hook is None and self.parse_float is None
                and self.parse_int is None and self.parse_constant is None):
            return self._read(s, idx, False)
        raw, end = self._read(s, idx, True)
        return self._revive(raw), end

    def _read(self, text, position, raw):
        try:
            return _ops.json.read(text, position, self.strict, raw)
        except ValueError as problem:
            if len(problem.args) != 2:
                raise
            raise JSONDecodeError(problem.args[0], text, problem.args[1]) from None

    def _revive(self, raw):
        if isinstance(raw, list):
            return [self._revive(item) for item in raw]
        if isinstance(raw, bytes):
            return self._number(raw.decode())
        if not isinstance(raw, tuple):
            return raw
        pairs = [(key, self._revive(value)) for key, value in raw]
        if self.object_pairs_hook is not None:
            return self.object_pairs_hook(pairs)
        return dict(pairs) if self.object_hook is None else self.object_hook(dict(pairs))

    def _number(self, spelling):
        if spelling.lstrip("-").isdigit():
            return int(spelling) if self.parse_int is None else self.parse_int(spelling)
        if spelling[-1].isdigit():
            return float(spelling) if self.parse_float is None else self.parse_float(spelling)
        return float(spelling) if self.parse_constant is None else self.parse_constant(spelling)
