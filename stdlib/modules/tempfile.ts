"""Temporary files and folders. Only their owner may read them, and dropping one removes it."""
import io
import os
from typing import Final

_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz012345"
_MOST_ATTEMPTS = 1000


def gettempprefix():
    return "tmp"


def gettempdir():
    for folder in [os.getenv("TMPDIR"), os.getenv("TEMP"), os.getenv("TMP"), "/tmp", "/var/tmp", "."]:
        if folder and os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK):
            return os.path.abspath(folder)
    raise FileNotFoundError(2, "No usable temporary directory found")


def _create(make, suffix: str | None, prefix: str | None, folder):
    parent = gettempdir() if folder is None else os.path.abspath(folder)
    start = os.path.join(parent, gettempprefix() if prefix is None else prefix)
    for _ in range(_MOST_ATTEMPTS):
        path = start + "".join([_NAME_CHARACTERS[byte % 32] for byte in os.urandom(8)]) + (suffix or "")
        try:
            return make(path), path
        except FileExistsError:
            pass
    raise FileExistsError(17, "No usable temporary name found")


def mkstemp(suffix=None, prefix=None, dir=None, text: bool = False):
    return _create(lambda path: _ops.os.open(path, "x+", 0o600), suffix, prefix, dir)


def mkdtemp(suffix=None, prefix=None, dir=None):
    return _create(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1]


class TemporaryDirectory:
    name: str

    def __init__(self, suffix=None, prefix=None, dir=None, ignore_cleanup_errors: bool = False, *, delete: bool = True):
        _ops.static.keep_alive()
        self.name = mkdtemp(suffix, prefix, dir)
        self._removal = _ops.os.removal(self.name) if delete else None
        self._ignores_errors = ignore_cleanup_errors

    def __repr__(self): return f"<TemporaryDirectory {self.name!r}>"
    def __enter__(self): return self.name

    def __exit__(self, *raised):
        if self._removal is not None:
            self.cleanup()

    def cleanup(self):
        try:
            _ops.os.run_removal(_ops.os.removal(self.name) if self._removal is None else self._removal)
        except OSError:
            if not self._ignores_errors:
                raise


def TemporaryFile(mode: Final[str] = "w+b", buffering: int = -1, encoding=None, newline=None, suffix=None, prefix=None,
                  dir=None, *, errors=None):
    descriptor, path = mkstemp(suffix, prefix, dir)
    os.remove(path)
    return io.open(descriptor, mode, buffering, encoding, errors, newline)


class NamedTemporaryFile:
    name: str

    def __init__(self, mode: str = "w+b", buffering: int = -1, encoding=None, newline=None, suffix=None, prefix=None,
                 dir=None, delete: bool = True, *, errors=None, delete_on_close: bool = True):
        _ops.static.keep_alive()
        descriptor, self.name = mkstemp(suffix, prefix, dir)
        self._removal = _ops.os.removal(self.name) if delete else None
        self._deletes_on_close = delete_on_close
        self.file = _ops.static.forget(io.open(descriptor, mode, buffering, encoding, errors, newline))

    def __enter__(self): return self
    def __exit__(self, *raised): self._finish(True)
    def __iter__(self): return iter(self.file)
    def close(self): self._finish(self._deletes_on_close)
    def read(self, size=-1, /): return self.file.read(size)
    def readline(self, size=-1, /): return self.file.readline(size)
    def readlines(self, hint=-1, /): return self.file.readlines(hint)
    def write(self, data, /): return self.file.write(data)
    def writelines(self, lines, /): self.file.writelines(lines)
    def seek(self, offset, whence=0, /): return self.file.seek(offset, whence)
    def tell(self): return self.file.tell()
    def truncate(self, size=None, /): return self.file.truncate(size)
    def flush(self): self.file.flush()
    def fileno(self): return self.file.fileno()

    @property
    def closed(self):
        return self.file.closed

    def _finish(self, removes):
        try:
            self.file.close()
        finally:
            if removes and self._removal is not None:
                _ops.os.run_removal(self._removal)
