"""An action describes one argument, and is called with its values when that appears."""
from typing import Any

SUPPRESS = "==SUPPRESS=="
OPTIONAL = "?"
ZERO_OR_MORE = "*"
ONE_OR_MORE = "+"
PARSER = "A..."
REMAINDER = "..."
_UNLIMITED = 1 << 40


class ArgumentTypeError(Exception):
    pass


class ArgumentError(Exception):
    argument_name: str | None
    message: str

    def __init__(self, argument, message: str):
        super().__init__(argument, message)
        self.argument_name = None if argument is None else argument._name()
        self.message = message

    def __str__(self):
        return self.message if self.argument_name is None else f"argument {self.argument_name}: {self.message}"


def _is_suppressed(value):
    return isinstance(value, str) and value == SUPPRESS


class Action:
    option_strings: list[str]
    dest: str
    nargs: int | str | None
    const: Any
    default: Any
    type: Any
    choices: Any
    required: bool
    help: str | None
    metavar: Any

    def __init__(self, option_strings, dest, nargs=None, const=None, default=None, type=None, choices=None,
                 required=False, help=None, metavar=None):
        self.option_strings, self.dest, self.nargs = list(option_strings), dest, nargs
        self.const, self.default, self.type, self.choices = const, default, type, choices
        self.required, self.help, self.metavar = required, help, metavar

    def __call__(self, parser, namespace, values, option_string=None):
        raise NotImplementedError(".__call__() not defined")

    def format_usage(self):
        return self.option_strings[0]

    def _listed_below(self):
        return []

    def _limits(self):
        """The fewest and the most strings that it takes."""
        nargs = 1 if self.nargs is None else self.nargs
        if isinstance(nargs, int):
            return nargs, nargs
        if nargs not in (OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, PARSER, REMAINDER):
            raise ValueError("invalid nargs value")
        return int(nargs in (ONE_OR_MORE, PARSER)), 1 if nargs == OPTIONAL else _UNLIMITED

    def _listed_choices(self):
        return "{" + ",".join([str(choice) for choice in self.choices]) + "}"

    def _name(self) -> str | None:
        if self.option_strings:
            return "/".join(self.option_strings)
        if isinstance(self.metavar, tuple):
            return ", ".join(self.metavar)
        if self.metavar is not None and not _is_suppressed(self.metavar):
            return self.metavar
        if self.dest != SUPPRESS:
            return self.dest
        return self._listed_choices() if self.choices else None


class _NamedAction(Action):
    """One of the actions that `add_argument` knows by name."""
    kind: str
    version: str | None

    def _become(self, kind: str, version: str | None):
        self.kind, self.version = kind, version
        if kind in ("store", "append", "extend"):
            if self.nargs == 0:
                raise ValueError(f"nargs for {kind} actions must be != 0")
            if self.const is not None and self.nargs != OPTIONAL:
                raise ValueError("nargs must be '?' to supply const")
            return
        if kind not in ("store_const", "store_true", "store_false", "append_const", "count", "help", "version"):
            raise ValueError(f'unknown action "{kind}"')
        if self.nargs is not None or self.type is not None or self.choices is not None:
            raise TypeError(f"action {kind!r} takes no values, so no nargs, type or choices")
        self.nargs = 0
        if kind in ("store_true", "store_false"):
            self.const = kind == "store_true"
        if kind == "version" and self.help is None:
            self.help = "show program's version number and exit"

    def __call__(self, parser, namespace, values, option_string=None):
        kind, stored = self.kind, namespace.__dict__
        if kind == "help":
            parser.print_help()
            parser.exit()
        elif kind == "version":
            print(parser._formatter().text(self.version), end="")
            parser.exit()
        elif kind == "count":
            stored[self.dest] = (stored.get(self.dest) or 0) + 1
        elif kind.startswith("store"):
            stored[self.dest] = values if kind == "store" else self.const
        else:
            items: list[Any] = list(stored.get(self.dest) or ())  # A copy, so that the default stays as it is.
            items.extend(values if kind == "extend" else [values if kind == "append" else self.const])
            stored[self.dest] = items


class BooleanOptionalAction(Action):
    def __init__(self, option_strings, dest, default=None, required=False, help=None):
        spellings = []
        for option in option_strings:
            spellings += [option, "--no-" + option[2:]] if option.startswith("--") else [option]
        super().__init__(spellings, dest, 0, default=default, required=required, help=help)

    def __call__(self, parser, namespace, values, option_string=None):
        namespace.__dict__[self.dest] = not option_string.startswith("--no-")

    def format_usage(self):
        return " | ".join(self.option_strings)
