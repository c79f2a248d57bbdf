"""An exception's traceback as text, as it would be printed if nothing caught it."""
import sys


def format_exception(exc: BaseException, /): return _ops.error.describe(exc).splitlines(True)


def format_exc():
    handled = _ops.error.current()
    return "NoneType: None\n" if handled is None else _ops.error.describe(handled)


def print_exception(exc: BaseException, /, *, file=None):
    print(_ops.error.describe(exc), end="", file=sys.stderr if file is None else file)


def print_exc(*, file=None): print(format_exc(), end="", file=sys.stderr if file is None else file)
