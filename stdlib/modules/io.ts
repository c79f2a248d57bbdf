"""Streams of text and bytes, in files and in memory."""
import os
from typing import Final

SEEK_SET = 0
SEEK_CUR = 1
SEEK_END = 2
DEFAULT_BUFFER_SIZE = 8192


class UnsupportedOperation(OSError):
    pass


def _require(allowed, message):
    if not allowed:
        raise UnsupportedOperation(message)


class IOBase:
    """`_stream` is a native stream of bytes, which closes itself when it is dropped."""

    _reads: bool
    _writes: bool

    def _attach(self, stream, reads, writes):
        self._stream, self._reads, self._writes = stream, reads, writes

    def _native(self):
        """A user's subclass has no stream of its own, but can still be flushed and closed."""
        if not hasattr(self, "_stream"):
            self._attach(_ops.stream.in_memory(b""), False, False)
        return self._stream

    def __iter__(self): return self
    def __exit__(self, *raised): self.close()
    def readable(self): return self._reads
    def writable(self): return self._writes
    def flush(self): _ops.stream.flush(self._native())
    def close(self): _ops.stream.close(self._native())
    def tell(self): return _ops.stream.tell(self._stream)
    def seek(self, offset: int, whence: int = 0, /): return _ops.stream.seek(self._stream, offset, whence)
    def isatty(self): return _ops.os.is_terminal(_ops.stream.descriptor(self._native()))

    @property
    def closed(self):
        return _ops.stream.is_closed(self._native())

    def __enter__(self):
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        return self

    def __next__(self):
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def fileno(self):
        descriptor = _ops.stream.descriptor(self._native())
        _require(descriptor >= 0, "fileno")
        return descriptor

    def seekable(self):
        try:
            return self.tell() >= 0
        except OSError:
            return False

    def truncate(self, size: int | None = None, /):
        _require(self._writes, "truncate")
        size = self.tell() if size is None else size
        _ops.stream.truncate(self._stream, size)
        return size

    def readlines(self, hint: int | None = -1, /):
        lines = []
        size = 0
        for line in self:
            lines.append(line)
            size += len(line)
            if hint is not None and 0 < hint < size:
                break
        return lines

    def writelines(self, lines, /):
        for line in lines:
            self.write(line)


class BufferedIOBase(IOBase):
    def read1(self, size: int = -1, /):
        return self.read(min(len(_ops.stream.peek(self._stream)), size if size >= 0 else 1 << 62))

    def read(self, size: int | None = -1, /):
        _require(self._reads, "read")
        return _ops.stream.read(self._stream, size)

    def readline(self, size: int | None = -1, /):
        _require(self._reads, "read")
        return _ops.stream.read_line(self._stream, size)

    def readinto(self, buffer: bytearray, /):
        data = self.read(len(buffer))
        buffer[:len(data)] = data
        return len(data)

    def write(self, data: bytes | bytearray, /):
        _require(self._writes, "write")
        _ops.stream.write(self._stream, data)
        return len(data)


class BytesIO(BufferedIOBase):
    def __init__(self, initial_bytes: bytes | bytearray | None = None):
        self._attach(_ops.stream.in_memory(initial_bytes or b""), True, True)

    def getvalue(self):
        return _ops.stream.contents(self._stream)


class _BinaryFile(BufferedIOBase):
    def __init__(self, stream, name, mode, is_buffered):
        self._attach(stream, "r" in mode or "+" in mode, "r" not in mode or "+" in mode)
        self.name, self.mode, self._is_buffered = name, mode, is_buffered

    def __repr__(self):
        kind = "Random" if "+" in self.mode else "Reader" if self._reads else "Writer"
        return f"<_io.Buffered{kind} name={self.name!r}>"

    def write(self, data: bytes | bytearray, /):
        size = super().write(data)
        if not self._is_buffered:
            self.flush()
        return size

    def peek(self, size: int = 0, /):
        _require(self._reads, "peek")
        return _ops.stream.peek(self._stream)


BufferedReader = _BinaryFile
BufferedWriter = _BinaryFile
BufferedRandom = _BinaryFile


class TextIOBase(IOBase):
    """`_text` reads and writes text on `_stream`."""

    def _layer(self, encoding, errors, newline):
        self._text = _ops.text.on_stream(self._stream, encoding, errors, newline)

    def read(self, size: int | None = -1, /):
        _require(self._reads, "not readable")
        return _ops.text.read(self._text, size)

    def readline(self, size: int | None = -1, /):
        _require(self._reads, "not readable")
        return _ops.text.read_line(self._text, size)

    def seek(self, offset: int, whence: int = 0, /):
        _require(offset == 0 or whence == 0, "can't do nonzero relative seeks")
        if offset < 0:
            raise ValueError(f"negative seek position {offset}")
        return _ops.stream.seek(self._stream, offset, whence)


class StringIO(TextIOBase):
    """Keeps four bytes per character, so that a position is found at once."""

    def __init__(self, initial_value: str | None = "", newline: str | None = "\n"):
        self._attach(_ops.stream.in_memory(b""), True, True)
        self._layer("utf-32-le", "surrogatepass", newline)
        self._translates = newline is None
        StringIO.write(self, initial_value or "")
        _ops.stream.seek(self._stream, 0, 0)

    def getvalue(self): return _ops.stream.contents(self._stream).decode("utf-32-le", "surrogatepass")
    def tell(self): return _ops.stream.tell(self._stream) // 4
    def seek(self, position: int, whence: int = 0, /): return super().seek(position * 4, whence) // 4

    def truncate(self, size: int | None = None, /):
        return super().truncate(4 * (self.tell() if size is None else size)) // 4

    def write(self, text: str, /):
        _ops.text.write(self._text, text.replace("\r\n", "\n").replace("\r", "\n") if self._translates else text)
        return len(text)


class TextIOWrapper(TextIOBase):
    encoding: str
    errors: str
    line_buffering: bool

    def __init__(self, buffer: BufferedIOBase, encoding: str | None = None, errors: str | None = None,
                 newline: str | None = None, line_buffering: int = False, write_through: int = False):
        self._attach(buffer._stream, buffer._reads, buffer._writes)
        self._buffer = buffer
        self.mode = buffer.mode if hasattr(buffer, "mode") else None
        self._configure(encoding or "UTF-8", errors or "strict", newline, bool(line_buffering))

    def _configure(self, encoding, errors, newline, line_buffering):
        self._layer(encoding, errors, newline)
        self.encoding, self.errors, self._newline, self.line_buffering = encoding, errors, newline, line_buffering

    def __repr__(self):
        return f"<_io.TextIOWrapper name={self.name!r} mode={self.mode!r} encoding={self.encoding!r}>"

    @property
    def buffer(self):
        return self._buffer

    @property
    def name(self):
        return self.buffer.name

    def reconfigure(self, *, encoding: str | None = None, errors: str | None = None, newline=...,
                    line_buffering: int | None = None, write_through: int | None = None):
        self._configure(encoding or self.encoding, errors or ("strict" if encoding else self.errors),
                        self._newline if newline is ... else newline,
                        self.line_buffering if line_buffering is None else bool(line_buffering))

    def write(self, text: str, /):
        _require(self._writes, "not writable")
        _ops.text.write(self._text, text)
        if self.line_buffering and ("\n" in text or "\r" in text):
            _ops.stream.flush(self._stream)
        return len(text)


class _StandardStream(TextIOWrapper):
    """Every program that prints makes these, so they do no more at the start than they must."""

    def __init__(self, descriptor: int):
        self._attach(_ops.stream.on_descriptor(descriptor, descriptor > 0, False), descriptor == 0, descriptor > 0)
        self._descriptor = descriptor
        self.mode = "w" if descriptor > 0 else "r"
        self._configure("utf-8", "backslashreplace" if descriptor == 2 else "surrogateescape", "\n", False)

    @property
    def buffer(self):
        return _BinaryFile(self._stream, ("<stdin>", "<stdout>", "<stderr>")[self._descriptor], self.mode + "b", True)


def _open_file(file, mode, buffering, closefd):
    kinds = [letter for letter in "rwxa" if letter in mode]
    if len(kinds) != 1 or len(mode) != 1 + ("+" in mode) + ("b" in mode or "t" in mode):
        raise ValueError(f"invalid mode: {mode!r}")
    name = file if isinstance(file, int) else os.fspath(file)
    if not closefd and not isinstance(name, int):
        raise ValueError("Cannot use closefd=False with file name")
    descriptor = name if isinstance(name, int) else _ops.os.open(name, mode, 0o666)
    stream = _ops.stream.on_descriptor(descriptor, "r" not in mode or "+" in mode, bool(closefd))
    opened = _BinaryFile(stream, name, kinds[0] + ("b+" if "+" in mode else "b"), buffering != 0)
    if "a" in mode and opened.seekable():
        opened.seek(0, SEEK_END)
    return opened


def open(file, mode: Final[str] = "r", buffering: int = -1, encoding: str | None = None, errors: str | None = None,
         newline: str | None = None, closefd: int = True):
    if "b" in mode:
        if encoding is not None or errors is not None or newline is not None:
            raise ValueError("binary mode takes no encoding, errors or newline argument")
        return _open_file(file, mode, buffering, closefd)
    if buffering == 0:
        raise ValueError("can't have unbuffered text I/O")
    opened = TextIOWrapper(_open_file(file, mode, buffering, closefd), encoding, errors, newline, buffering == 1)
    opened.mode = mode
    return opened
