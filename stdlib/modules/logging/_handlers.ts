"""Where records go."""
import os
import sys
from typing import Any

from ._formatter import Formatter
from ._records import Filterer, LogRecord, _level_number, getLevelName


class Handler(Filterer):
    level: int
    name: str | None
    formatter: Any

    def __init__(self, level: int | str = 0):
        super().__init__()
        self.level = _level_number(level)
        self.name = self.formatter = None

    def setLevel(self, level: int | str): self.level = _level_number(level)
    def setFormatter(self, fmt): self.formatter = fmt
    def get_name(self): return self.name
    def set_name(self, name: str | None): self.name = name
    def format(self, record): return (self.formatter or Formatter()).format(record)
    def emit(self, record): raise NotImplementedError("emit must be implemented by Handler subclasses")
    def flush(self): pass
    def close(self): pass
    def __repr__(self): return f"<{type(self).__name__} ({getLevelName(self.level)})>"

    def handle(self, record):
        passed = self.filter(record)
        if passed:
            self.emit(passed if isinstance(passed, LogRecord) else record)
        return passed

    def handleError(self, record):
        error = _ops.error.current()
        details = "" if error is None else _ops.error.describe(error)
        sys.stderr.write(f"--- Logging error ---\n{details}Message: {record.msg!r}\nArguments: {record.args}\n")


class NullHandler(Handler):
    def handle(self, record): pass
    def emit(self, record): pass


class StreamHandler(Handler):
    stream: Any
    terminator: str

    def __init__(self, stream=None):
        super().__init__()
        self.stream = sys.stderr if stream is None else stream
        self.terminator = "\n"

    def flush(self):
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record):
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:
            self.handleError(record)

    def setStream(self, stream):
        if stream is self.stream:
            return None
        self.flush()
        previous, self.stream = self.stream, stream
        return previous

    def __repr__(self):
        name = f"{self.stream.name} " if hasattr(self.stream, "name") else ""
        return f"<{type(self).__name__} {name}({getLevelName(self.level)})>"


class FileHandler(StreamHandler):
    baseFilename: str
    mode: str
    encoding: str | None
    errors: str | None
    _closed: bool

    def __init__(self, filename, mode: str = "a", encoding: str | None = None, delay: bool = False,
                 errors: str | None = None):
        super().__init__()
        self.baseFilename = os.path.abspath(filename)
        self.mode, self.encoding, self.errors, self._closed = mode, encoding, errors, False
        self.stream = None if delay else self._open()

    def _open(self):
        return open(self.baseFilename, self.mode, encoding=self.encoding, errors=self.errors)

    def emit(self, record):
        # Opening a closed file again for writing would empty it.
        if self.stream is None and not (self._closed and self.mode == "w"):
            self.stream = self._open()
        if self.stream is not None:
            super().emit(record)

    def close(self):
        stream, self.stream, self._closed = self.stream, None, True
        if stream is not None:
            stream.close()

    def __repr__(self):
        return f"<{type(self).__name__} {self.baseFilename} ({getLevelName(self.level)})>"
