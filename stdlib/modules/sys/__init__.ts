"""The process: its arguments, streams, limits and exit status."""
from io import _StandardStream

from ._descriptions import _VERSION, float_info, version_info

argv = _ops.process.arguments()
stdin = _StandardStream(0)
stdout = _StandardStream(1)
stderr = _StandardStream(2)
__stdin__ = stdin
__stdout__ = stdout
__stderr__ = stderr

byteorder = "little"
maxsize = 9223372036854775807
maxunicode = 0x10FFFF
platform = "linux"
version = "3.12.0 (Taper)"


def exit(status=None, /):
    raise SystemExit(status)


def getrecursionlimit(): return _ops.process.recursion_limit()
def setrecursionlimit(limit: int, /): _ops.process.set_recursion_limit(limit)
def getdefaultencoding(): return "utf-8"
def getfilesystemencoding(): return "utf-8"
def intern(text: str, /): return text
def exception(): return _ops.error.current()


def exc_info():
    error = exception()
    return (None, None, None) if error is None else (type(error), error, error.__traceback__)
