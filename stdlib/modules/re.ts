"""Regular expressions that match in linear time. Back-references and look-around raise `error`."""

NOFLAG = 0
IGNORECASE = 2
LOCALE = 4
MULTILINE = 8
DOTALL = 16
UNICODE = 32
VERBOSE = 64
ASCII = 256
I = IGNORECASE
L = LOCALE
M = MULTILINE
S = DOTALL
U = UNICODE
X = VERBOSE
A = ASCII
RegexFlag = int

_FLAG_NAMES = (("IGNORECASE", 2), ("LOCALE", 4), ("MULTILINE", 8), ("DOTALL", 16), ("VERBOSE", 64), ("ASCII", 256))
_END = 9223372036854775807

# In the order of regex::Anchoring.
_ANYWHERE = 0
_AT_START = 1
_WHOLE = 2


class error(Exception):
    def __init__(self, msg, pattern=None, pos=None):
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            text = pattern.decode("latin-1") if isinstance(pattern, bytes) else pattern
            self.lineno = text.count("\n", 0, pos) + 1
            self.colno = pos - text.rfind("\n", 0, pos)
            msg = f"{msg} at position {pos}" + (f" (line {self.lineno}, column {self.colno})" if "\n" in text else "")
        super().__init__(msg)


def _reported(problem, source):
    """Native code reports a mistake in a pattern or template as ValueError(message, position)."""
    return error(problem.args[0], source, problem.args[1])


def _subject(string: str | bytes | bytearray):
    return _ops.static.unsure(bytes(string)) if isinstance(string, bytearray) else string


def _clamped(offset, length):
    return 0 if offset < 0 else length if offset > length else offset


class Match:
    pos: int
    endpos: int

    def __init__(self, pattern, string, pos, endpos, spans):
        self.re = pattern
        self.string = string
        self.pos = pos
        self.endpos = endpos
        self._spans = spans

    def _number(self, group: int | str):
        return _ops.regex.group_number(self.re._program, group) if isinstance(group, str) else group

    def _text_or(self, number, default):
        text = self[number]
        return text if default is None or text is not None else default

    def __getitem__(self, group):
        return _ops.static.doubt(_ops.regex.text(self._spans, self.string, self._number(group)))

    def __repr__(self): return f"<re.Match object; span={self.span()}, match={self[0]!r:.50}>"
    def start(self, group=0, /): return _ops.regex.start(self._spans, self._number(group))
    def end(self, group=0, /): return _ops.regex.end(self._spans, self._number(group))
    def span(self, group=0, /): return self.start(group), self.end(group)

    def group(self, first=0, /, *others):
        return (self[first],) + tuple([self[group] for group in others]) if others else self[first]

    def groups(self, default=None):
        return tuple([self._text_or(number, default) for number in range(1, self.re.groups + 1)])

    def groupdict(self, default=None):
        return {name: self._text_or(number, default) for name, number in self.re.groupindex.items()}

    def expand(self, template: str | bytes):
        try:
            return _ops.regex.expand(self.re._program, self._spans, self.string, template)
        except ValueError as problem:
            raise _reported(problem, template) from None

    @property
    def regs(self):
        return tuple([self.span(number) for number in range(self.re.groups + 1)])

    @property
    def lastindex(self):
        return _ops.static.doubt(_ops.regex.last_group(self.re._program, self._spans))

    @property
    def lastgroup(self):
        return _ops.static.doubt(_ops.regex.last_name(self.re._program, self._spans))


class Pattern:
    def __init__(self, pattern: str | bytes, flags: int):
        self.pattern = pattern
        try:
            self._program = _ops.regex.compile(pattern, flags)
        except ValueError as problem:
            if len(problem.args) != 2:
                raise
            raise _reported(problem, pattern) from None

    def __eq__(self, other: Pattern): return (self.pattern, self.flags) == (other.pattern, other.flags)
    def __hash__(self): return hash((self.pattern, self.flags))
    def __copy__(self): return self
    def __deepcopy__(self, memo): return self

    def __repr__(self):
        flags = "|".join(["re." + name for name, flag in _FLAG_NAMES if self.flags & flag])
        return f"re.compile({self.pattern!r:.200}{', ' if flags else ''}{flags})"

    @property
    def flags(self):
        return _ops.regex.flags(self._program)

    @property
    def groups(self):
        return _ops.regex.group_count(self._program)

    @property
    def groupindex(self):
        names = [_ops.regex.group_name(self._program, number) for number in range(self.groups + 1)]
        return {name: number for number, name in enumerate(names) if name}

    def _find(self, string, pos, endpos, anchoring):
        string = _subject(string)
        pos, endpos = _clamped(pos, len(string)), _clamped(endpos, len(string))
        spans = _ops.regex.match(self._program, string, pos, endpos, anchoring)
        return None if spans is None else Match(self, string, pos, endpos, spans)

    def _after(self, match):
        spans = _ops.regex.match_after(self._program, match.string, match._spans, match.endpos)
        return None if spans is None else Match(self, match.string, match.pos, match.endpos, spans)

    def search(self, string, pos: int = 0, endpos: int = _END): return self._find(string, pos, endpos, _ANYWHERE)
    def match(self, string, pos: int = 0, endpos: int = _END): return self._find(string, pos, endpos, _AT_START)
    def fullmatch(self, string, pos: int = 0, endpos: int = _END): return self._find(string, pos, endpos, _WHOLE)
    def split(self, string, maxsplit: int = 0): return _ops.regex.split(self._program, _subject(string), maxsplit)
    def sub(self, repl, string, count: int = 0): return self.subn(repl, string, count)[0]

    def findall(self, string, pos: int = 0, endpos: int = _END):
        string = _subject(string)
        return _ops.regex.find_all(self._program, string, _clamped(pos, len(string)), endpos)

    def finditer(self, string, pos: int = 0, endpos: int = _END):
        match = self.search(string, pos, endpos)
        while match is not None:
            yield match
            match = self._after(match)

    def subn(self, repl, string, count: int = 0):
        string = _subject(string)
        if not isinstance(repl, (str, bytes)):
            return self._substitute_calls(repl, string, count)
        try:
            return _ops.regex.substitute(self._program, string, repl, count)
        except ValueError as problem:
            raise _reported(problem, repl) from None

    def _substitute_calls(self, function, string, limit):
        parts = []
        previous = None
        count = 0
        match = self.search(string)
        while match is not None and (limit == 0 or count < limit):
            parts.append(_ops.regex.between(string, previous, match._spans))
            replacement = function(match)
            if replacement is not None:
                parts.append(replacement)
            previous = match._spans
            count += 1
            match = self._after(match)
        parts.append(_ops.regex.between(string, previous, None))
        return string[:0].join(parts), count


def compile(pattern: str | bytes | Pattern, flags: int = 0):
    if not isinstance(pattern, Pattern):
        return Pattern(pattern, flags)
    if flags:
        raise ValueError("cannot process flags argument with a compiled pattern")
    return pattern


def search(pattern, string, flags: int = 0): return compile(pattern, flags).search(string)
def match(pattern, string, flags: int = 0): return compile(pattern, flags).match(string)
def fullmatch(pattern, string, flags: int = 0): return compile(pattern, flags).fullmatch(string)
def findall(pattern, string, flags: int = 0): return compile(pattern, flags).findall(string)
def finditer(pattern, string, flags: int = 0): return compile(pattern, flags).finditer(string)
def split(pattern, string, maxsplit: int = 0, flags: int = 0): return compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count: int = 0, flags: int = 0):
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count: int = 0, flags: int = 0):
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: str | bytes):
    if isinstance(pattern, bytes):
        return escape(pattern.decode("latin-1")).encode("latin-1")
    return "".join(["\\" + each if each in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else each for each in pattern])
