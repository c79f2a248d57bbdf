"""The parser, and the action that hands the rest of a command line to the parser of a subcommand."""
import os
import sys
from typing import Any

from ._actions import PARSER, SUPPRESS, Action, ArgumentError, _is_suppressed
from ._groups import _ArgumentGroup, _Container, _Table
from ._help import HelpFormatter
from ._scan import _Scan
from ._values import Namespace

# The attribute under which a subcommand passes up the strings that it did not know.
_UNRECOGNIZED = "_unrecognized_args"


class _SubParsersAction(Action):
    _prog: str
    _parser_class: Any
    _commands: list[Action]

    def _listed_below(self):
        return self._commands

    def add_parser(self, name: str, *, aliases=(), help=..., prog: str | None = None, **options) -> ArgumentParser:
        spellings = [name, *aliases]
        for spelling in spellings:
            if spelling in self.choices:
                raise ArgumentError(self, f"conflicting subparser: {spelling}")
        if help is not ...:
            label = f"{name} ({', '.join(spellings[1:])})" if len(spellings) > 1 else name
            self._commands.append(Action([], name, help=help, metavar=label))
        parser = self._parser_class(prog=f"{self._prog} {name}" if prog is None else prog, **options)
        for spelling in spellings:
            self.choices[spelling] = parser
        return parser

    def __call__(self, parser, namespace, values, option_string=None):
        stored = namespace.__dict__
        if self.dest != SUPPRESS:
            stored[self.dest] = values[0]
        found, extras = self.choices[values[0]].parse_known_args(values[1:])
        stored.update(found.__dict__)
        if extras:
            stored[_UNRECOGNIZED] = extras


class ArgumentParser(_Container):
    prog: str
    usage: str | None
    description: str | None
    epilog: str | None
    formatter_class: Any
    allow_abbrev: bool
    exit_on_error: bool

    def __init__(self, prog: str | None = None, usage: str | None = None, description: str | None = None,
                 epilog: str | None = None, parents=(), formatter_class=None, prefix_chars: str = "-", *,
                 argument_default=None, conflict_handler: str = "error", add_help: bool = True,
                 allow_abbrev: bool = True, exit_on_error: bool = True):
        self.prog = os.path.basename(sys.argv[0]) if prog is None else prog
        self.usage, self.description, self.epilog = usage, description, epilog
        self.formatter_class = HelpFormatter if formatter_class is None else formatter_class
        self.allow_abbrev, self.exit_on_error = allow_abbrev, exit_on_error
        self._table = _Table(prefix_chars, argument_default, conflict_handler)
        self.add_argument_group("positional arguments")
        self.add_argument_group("options")
        if add_help:
            dash = "-" if "-" in prefix_chars else prefix_chars[0]
            self.add_argument(dash + "h", dash * 2 + "help", action="help", default=SUPPRESS,
                              help="show this help message and exit")
        for parent in parents:
            self._table.inherit(parent._table)

    def add_subparsers(self, *, title: str | None = None, description: str | None = None, prog: str | None = None,
                       parser_class=None, dest: str = "==SUPPRESS==", required: bool = False, help: str | None = None,
                       metavar: str | None = None):
        table = self._table
        if any([isinstance(action, _SubParsersAction) for action in table.actions]):
            raise ArgumentError(None, "cannot have multiple subparser arguments")
        action = _SubParsersAction([], dest, PARSER, choices={}, required=required, help=help, metavar=metavar)
        positionals = [each for each in table.actions if not each.option_strings]
        action._prog = prog or self._formatter().usage(self.usage, positionals, table.exclusions, "").strip()
        action._parser_class = type(self) if parser_class is None else parser_class
        action._commands = []
        if title is None and description is None:
            self._add(action)
        else:
            _ArgumentGroup(table, "subcommands" if title is None else title, description)._add(action)
        return action

    def parse_known_args(self, args=None, namespace: Namespace | None = None):
        result = Namespace() if namespace is None else namespace
        stored = result.__dict__
        for action in self._table.actions:
            if action.dest != SUPPRESS and not _is_suppressed(action.default):
                stored.setdefault(action.dest, action.default)
        for dest, value in self._table.defaults.items():
            stored.setdefault(dest, value)
        words: list[str] = sys.argv[1:] if args is None else list(args)
        extras: list[str] = []
        try:
            extras += _Scan(self, words, result).run()
        except ArgumentError as error:
            if not self.exit_on_error:
                raise
            self.error(str(error))
        extras += stored.pop(_UNRECOGNIZED, ())
        return result, extras

    def parse_args(self, args=None, namespace: Namespace | None = None):
        result, extras = self.parse_known_args(args, namespace)
        if extras:
            message = "unrecognized arguments: " + " ".join(extras)
            if not self.exit_on_error:
                raise ArgumentError(None, message)
            self.error(message)
        return result

    def _formatter(self):
        return self.formatter_class(prog=self.prog)

    def format_usage(self) -> str:
        return self._formatter().usage(self.usage, self._table.actions, self._table.exclusions)

    def format_help(self) -> str:
        return self._formatter().help(self.format_usage(), self.description, self._table.sections, self.epilog)

    def print_usage(self, file=None): print(self.format_usage(), end="", file=file)
    def print_help(self, file=None): print(self.format_help(), end="", file=file)

    def exit(self, status: int = 0, message: str | None = None):
        if message:
            sys.stderr.write(message)
        raise SystemExit(status)

    def error(self, message: str):
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
