"""The exceptions that have fields: those of the operating system and of the codecs."""


def _class_for(code):
    classes = {
        1: PermissionError, 2: FileNotFoundError, 3: ProcessLookupError, 4: InterruptedError, 10: ChildProcessError,
        11: BlockingIOError, 13: PermissionError, 17: FileExistsError, 20: NotADirectoryError, 21: IsADirectoryError,
        32: BrokenPipeError, 103: ConnectionAbortedError, 104: ConnectionResetError, 110: TimeoutError,
        111: ConnectionRefusedError,
    }
    return classes.get(code, OSError) if isinstance(code, int) else OSError


class OSError(Exception):
    # Native code makes these without calling __init__, and fills the slots by name.
    errno: object = None
    strerror: object = None
    filename: object = None
    filename2: object = None

    def __new__(cls, *args, **named):
        if len(args) >= 2 and cls is OSError:
            return object.__new__(_class_for(args[0]))
        return object.__new__(cls)

    def __init__(self, *args):
        has_code = 2 <= len(args) <= 5
        padded = list(args) + [None] * 5
        self.errno = padded[0] if has_code else None
        self.strerror = padded[1] if has_code else None
        self.filename = padded[2] if has_code else None
        self.filename2 = padded[4] if has_code else None
        self.args = args if self.filename is None else args[:2]

    def __str__(self):
        if self.errno is None and self.filename is None:
            return super().__str__()
        text = f"[Errno {self.errno}] {self.strerror}"
        if self.filename is not None:
            text += f": {self.filename!r}"
        return text if self.filename2 is None else f"{text} -> {self.filename2!r}"


class BlockingIOError(OSError): pass
class ChildProcessError(OSError): pass
class ConnectionError(OSError): pass
class BrokenPipeError(ConnectionError): pass
class ConnectionAbortedError(ConnectionError): pass
class ConnectionRefusedError(ConnectionError): pass
class ConnectionResetError(ConnectionError): pass
class FileExistsError(OSError): pass
class FileNotFoundError(OSError): pass
class InterruptedError(OSError): pass
class IsADirectoryError(OSError): pass
class NotADirectoryError(OSError): pass
class PermissionError(OSError): pass
class ProcessLookupError(OSError): pass
class TimeoutError(OSError): pass


IOError = OSError
EnvironmentError = OSError


class UnicodeError(ValueError):
    pass


class _CodecError(UnicodeError):
    @property
    def encoding(self): return self.args[0]

    @property
    def object(self): return self.args[1]

    @property
    def start(self): return self.args[2]

    @property
    def end(self): return self.args[3]

    @property
    def reason(self): return self.args[4]

    def _describe(self, verb, one, several):
        if self.end == self.start + 1:
            return f"'{self.encoding}' codec can't {verb} {one} in position {self.start}: {self.reason}"
        return f"'{self.encoding}' codec can't {verb} {several} in position {self.start}-{self.end - 1}: {self.reason}"


class UnicodeDecodeError(_CodecError):
    def __str__(self):
        return self._describe("decode", f"byte 0x{self.object[self.start:self.start + 1].hex()}", "bytes")


class UnicodeEncodeError(_CodecError):
    def __str__(self):
        return self._describe("encode", f"character {ascii(self.object[self.start:self.start + 1])}", "characters")
