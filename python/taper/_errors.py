"""A script's exceptions as Python's: the same class, with the script's lines in the traceback."""

import ast
import builtins
import linecache
from collections.abc import Callable
from types import TracebackType
from typing import Any


class CompileError(Exception):
    """The mistakes that were found before anything ran."""


class CancelledError(Exception):
    """The call was ended by `Model.cancel`."""


CompileError.__module__ = CancelledError.__module__ = "taper"
_OWN = {"CompileError": CompileError, "CancelledError": CancelledError, "OutOfMemoryError": MemoryError}

Frame = tuple[str, int, str, str]  # A path, a line's number, a function and the line.
Finder = Callable[[str, str], type | None]

_LAST_LINE = 1_000_000  # A damaged bundle can claim any line, and `linecache` needs all those before it.

_made: dict[tuple[str, str, type], type[BaseException]] = {}


def _class_for(classes: list[tuple[str, str]], find: Finder) -> type[BaseException]:
    if not classes:
        return RuntimeError
    module, name = classes[0]
    known = (_OWN.get(name) or getattr(builtins, name, None)) if module == "builtins" else find(module, name)
    if isinstance(known, type) and issubclass(known, BaseException):
        return known
    base = _class_for(classes[1:], find)
    return _made.setdefault((module, name, base), type(name, (base,), {"__module__": module}))


def _shown_path(path: str, line: int, text: str) -> str:
    """A name under which `linecache` has the line, since the file may be absent or have changed."""
    if text and linecache.getline(path, line).strip() != text.strip():
        path = f"{path} (in Taper)" if not path.startswith("<") else f"{path[:-1]} in Taper>"
        lines = list(linecache.cache.get(path, (0, None, [], path))[2])  # type: ignore[misc]
        lines += ["\n"] * (line - len(lines))
        lines[line - 1] = text + "\n"
        linecache.cache[path] = (0, None, lines, path)
    return path


def _traceback(frames: list[Frame]) -> TracebackType | None:
    following = None
    for path, claimed, function, text in reversed(frames):
        line = min(max(claimed, 1), _LAST_LINE)
        tree = ast.increment_lineno(ast.parse("raise LookupError"), line - 1)
        code = compile(tree, _shown_path(path.replace("\0", ""), line, text), "exec").replace(co_name=function)
        try:
            exec(code, {})
        except LookupError as raised:
            assert raised.__traceback__ and raised.__traceback__.tb_next
            # With no instruction, no part of the line is underlined.
            following = TracebackType(following, raised.__traceback__.tb_next.tb_frame, -1, line)
    return following


def exception_for(
    classes: list[tuple[str, str]],
    message: str,
    arguments: list[Any],
    attributes: dict[str, Any],
    frames: list[Frame],
    find: Finder,
) -> BaseException:
    kind = _class_for(classes, find)
    if kind is CompileError:
        return CompileError(message)
    # The script has run the class's initialiser.
    error = kind.__new__(kind, *arguments)
    error.args = tuple(arguments)
    if issubclass(kind, UnicodeError) and kind.__module__ == "builtins" and len(arguments) == 5:
        error = kind(*arguments)
    for name, value in attributes.items():
        if value is not None or not hasattr(error, name):
            object.__setattr__(error, name, value)
    if kind in _made.values():
        error.__dict__["_message_"] = message
        kind.__str__ = lambda own: own._message_ if hasattr(own, "_message_") else Exception.__str__(own)  # type: ignore[method-assign,assignment]
    return error.with_traceback(_traceback(frames))
