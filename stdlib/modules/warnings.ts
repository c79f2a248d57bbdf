"""Warnings, and the filters that decide which are shown, ignored or raised."""
import os
import re
import sys
from typing import Any

_ACTIONS = ("error", "ignore", "always", "default", "module", "once")

# A function that takes a warning's text in place of standard error, as `logging.captureWarnings` provides.
_sinks: list[Any] = []

# Each is an action, a pattern for the text, a category, a pattern for the module, and a line. The first to match wins.
filters: list[Any] = [
    ("default", None, DeprecationWarning, "__main__$", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
_shown: set[Any] = set()
_recorders: list[Any] = []
_main_file = sys.argv[0] if sys.argv else ""


class WarningMessage:
    def __init__(self, message, category, filename: str, lineno: int):
        self.message, self.category, self.filename, self.lineno = message, category, filename, lineno
        self.file = self.line = self.source = None

    def __str__(self):
        return (f"{{message : {self.message!r}, category : {self.category.__name__!r}, "
                f"filename : {self.filename!r}, lineno : {self.lineno}, line : None}}")


def _add_filter(entry, append):
    if entry[0] not in _ACTIONS:
        raise ValueError(f"invalid action: {entry[0]!r}")
    if entry[4] < 0:
        raise ValueError("lineno must be an int >= 0")
    if not append:
        filters[:] = [entry] + [other for other in filters if other != entry]
    elif entry not in filters:
        filters.append(entry)
    _shown.clear()


def simplefilter(action: str, category: type | None = None, lineno: int = 0, append: bool = False):
    _add_filter((action, None, Warning if category is None else category, None, lineno), append)


def filterwarnings(action: str, message: str = "", category: type | None = None, module: str = "", lineno: int = 0,
                   append: bool = False):
    for pattern in (message, module):
        re.compile(pattern)  # A bad one fails here, and not at some later warning.
    _add_filter((action, message or None, Warning if category is None else category, module or None, lineno), append)


def resetwarnings():
    filters.clear()
    _shown.clear()


def formatwarning(message, category, filename: str, lineno: int, line: str | None = None):
    return f"{filename}:{lineno}: {category.__name__}: {message}\n" + (f"  {line.strip()}\n" if line else "")


def showwarning(message, category, filename: str, lineno: int, file=None, line: str | None = None):
    text = formatwarning(message, category, filename, lineno, line)
    if file is None and _sinks:
        _sinks[-1](text)
    else:
        print(text, end="", file=sys.stderr if file is None else file)


def _matches(pattern: str | None, text: str, flags=0):
    return pattern is None or re.match(pattern, text, flags) is not None


def _action_for(text, category, module, line):
    for action, text_pattern, base, module_pattern, only_line in filters:
        if issubclass(category, base) and only_line in (0, line):
            if _matches(text_pattern, text, re.IGNORECASE) and _matches(module_pattern, module):
                return action
    return "default"


def _as_warning(message, category):
    if isinstance(message, Warning):
        return message
    warning = UserWarning(message) if category is None else category(message)
    if isinstance(warning, Warning):
        return warning
    return _ops.static.reject("the category must be a subclass of Warning, not {}", warning)


def warn_explicit(message, category, filename: str, lineno: int, module: str | None = None):
    warning = _as_warning(message, category)
    text, kind = str(warning), type(warning)
    action = _action_for(text, kind, filename.removesuffix(".py") if module is None else module, lineno)
    if action == "error":
        raise warning
    occasion = (text, kind, "" if action == "once" else filename, lineno if action == "default" else 0)
    if action == "ignore" or occasion in _shown:
        return
    if action != "always":
        _shown.add(occasion)
    if _recorders:
        _recorders[-1].append(WarningMessage(warning, kind, filename, lineno))
    else:
        showwarning(warning, kind, filename, lineno)


def warn(message, category=None, stacklevel: int = 1, source=None):
    file, line, _ = _ops.process.caller(max(stacklevel, 1) - 1)
    module = "__main__" if file == _main_file else os.path.splitext(os.path.basename(file))[0]
    warn_explicit(message, category, file, line, module)


class catch_warnings:
    _saved: list[Any] | None

    def __init__(self, *, record: bool = False, action: str | None = None, category: type | None = None,
                 lineno: int = 0, append: bool = False):
        self._record = record
        self._filter = (action, category, lineno, append)
        self._saved = None

    def __enter__(self) -> Any:
        if self._saved is not None:
            raise RuntimeError("Cannot enter catch_warnings twice")
        self._saved = filters.copy()
        _shown.clear()
        action, category, line, append = self._filter
        if action is not None:
            simplefilter(action, category, line, append)
        if not self._record:
            return None
        _recorders.append([])
        return _recorders[-1]

    def __exit__(self, *details):
        if self._saved is None:
            raise RuntimeError("Cannot exit catch_warnings without entering first")
        filters[:] = self._saved
        _shown.clear()
        if self._record:
            _recorders.pop()
