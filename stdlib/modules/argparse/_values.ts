"""What the strings of a command line become."""
import sys
from typing import Any

from _attribute_bag import AttributeBag

from ._actions import OPTIONAL, PARSER, REMAINDER, ZERO_OR_MORE, ArgumentError, ArgumentTypeError, _is_suppressed


class Namespace(AttributeBag):
    def __init__(self, **values):
        super().__init__()
        self.__dict__.update(values)

    def __eq__(self, other: Namespace): return self.__dict__ == other.__dict__
    def __contains__(self, name): return name in self.__dict__

    def __repr__(self):
        parts = [f"{name}={value!r}" for name, value in self.__dict__.items() if name.isidentifier()]
        others = {name: value for name, value in self.__dict__.items() if not name.isidentifier()}
        return f"{type(self).__name__}({', '.join(parts + [f'**{others}'] if others else parts)})"


class FileType:
    def __init__(self, mode: str = "r", bufsize: int = -1, encoding: str | None = None, errors: str | None = None):
        self._mode, self._bufsize, self._encoding, self._errors = mode, bufsize, encoding, errors

    def __call__(self, path: str):
        if path == "-":
            stream: Any = sys.stdin if "r" in self._mode else sys.stdout
            return stream.buffer if "b" in self._mode else stream
        try:
            return open(path, self._mode, self._bufsize, self._encoding, self._errors)
        except OSError as error:
            raise ArgumentTypeError(f"can't open '{path}': {error}")


def _convert(action, text) -> Any:
    convert = action.type
    if convert is None:
        return text
    try:
        return convert(text)
    except ArgumentTypeError as error:
        raise ArgumentError(action, str(error))
    except (TypeError, ValueError):
        name = convert.__name__ if hasattr(convert, "__name__") else repr(convert)
        raise ArgumentError(action, f"invalid {name} value: {text!r}")


def _chosen(action, value) -> Any:
    choices = action.choices
    if choices is not None and value not in (list(choices) if isinstance(choices, str) else choices):
        listed = ", ".join([str(choice) for choice in choices])
        raise ArgumentError(action, f"invalid choice: {str(value)!r} (choose from {listed})")
    return value


def _value_of(action, strings: list[str]) -> Any:
    nargs = action.nargs
    if not strings and nargs == OPTIONAL:
        value = action.const if action.option_strings else action.default
        is_text = isinstance(value, str) and not _is_suppressed(value)
        return _chosen(action, _convert(action, value)) if is_text else value
    if not strings and nargs == ZERO_OR_MORE and not action.option_strings and action.default is not None:
        return _chosen(action, action.default)
    values = [_convert(action, text) for text in strings]
    if nargs != REMAINDER:
        for value in values[:1] if nargs == PARSER else values:
            _chosen(action, value)
    return values[0] if nargs is None or nargs == OPTIONAL else values
