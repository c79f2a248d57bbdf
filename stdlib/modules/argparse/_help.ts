"""Lays out the usage line and the help text."""
import os
from typing import Any

from ._actions import ONE_OR_MORE, OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE, _is_suppressed
from ._wrap import _wrap

_NARROWEST = 11


def _unbreakable_parts(usage: str):
    """Splits at spaces, except within brackets."""
    parts = []
    while usage:
        closing = "]" if usage[0] == "[" else ")" if usage[0] == "(" else ""
        end = (usage + " ").find(closing + " ")
        end = len(usage) if end < 0 else end + len(closing)
        parts.append(usage[:end])
        usage = usage[end:].lstrip()
    return parts


def _tidy(text: str):
    while "\n\n\n" in text:
        text = text.replace("\n\n\n", "\n\n")
    return text.strip("\n") + "\n" if text else ""


class HelpFormatter:
    _prog: str
    _indent: int
    _width: int
    _max_help_position: int

    def __init__(self, prog: str, indent_increment: int = 2, max_help_position: int = 24, width: int | None = None):
        columns = os.environ.get("COLUMNS", "")
        self._width = ((int(columns) if columns.isdecimal() else 0) or 80) - 2 if width is None else width
        self._prog, self._indent = prog, indent_increment
        self._max_help_position = min(max_help_position, max(self._width - 20, indent_increment * 2))

    # Subclasses override these five, under Python's names for them.
    def _split_lines(self, text, width): return _wrap(text, width)
    def _get_help_string(self, action): return action.help
    def _get_default_metavar_for_optional(self, action): return action.dest.upper()
    def _get_default_metavar_for_positional(self, action): return action.dest

    def _fill_text(self, text, width, indent):
        return "\n".join([indent + line for line in _wrap(text, max(width - len(indent), 1))])

    def _metavars(self, action):
        if action.metavar is not None:
            return list(action.metavar) if isinstance(action.metavar, tuple) else [str(action.metavar)]
        if action.choices is not None:
            return [action._listed_choices()]
        if action.option_strings:
            return [self._get_default_metavar_for_optional(action)]
        return [self._get_default_metavar_for_positional(action)]

    def _values(self, action):
        nargs, names = action.nargs, self._metavars(action)
        if isinstance(nargs, int):
            return " ".join(names if len(names) > 1 else names * nargs)
        first, last = names[0], names[-1]
        any_number = f"[{first} [{last} ...]]" if len(names) > 1 else f"[{first} ...]"
        shapes = {OPTIONAL: f"[{first}]", ZERO_OR_MORE: any_number, ONE_OR_MORE: f"{first} [{last} ...]",
                  REMAINDER: "...", PARSER: f"{first} ..."}
        return first if nargs is None else shapes[nargs]

    def _invocation(self, action):
        if not action.option_strings:
            return " ".join(self._metavars(action))
        values = "" if action.nargs == 0 else " " + self._values(action)
        return ", ".join([option + values for option in action.option_strings])

    def _usage_of(self, action, in_group: bool):
        if not action.option_strings:
            values = self._values(action)
            return values[1:-1] if in_group and values.startswith("[") and values.endswith("]") else values
        text = action.format_usage() if action.nargs == 0 else f"{action.option_strings[0]} {self._values(action)}"
        return text if action.required or in_group else f"[{text}]"

    def _synopsis(self, actions, exclusions):
        parts = []
        at = 0
        while at < len(actions):
            # A group shows only if its members stand together.
            rest = actions[at:]
            groups = [each for each in exclusions if each.members and rest[:len(each.members)] == each.members]
            members = groups[0].members if groups else [actions[at]]
            shown = [self._usage_of(member, len(groups) > 0) for member in members if member.help != SUPPRESS]
            text = " | ".join(shown)
            if groups and shown and not groups[0].required:
                text = f"[{text}]"
            elif len(shown) > 1:
                text = f"({text})"
            if text:
                parts.append(text)
            at += len(members)
        return " ".join(parts)

    def _fill_parts(self, parts: list[str], indent: int):
        lines = []
        for part in parts:
            if lines and indent + len(lines[-1]) + 1 + len(part) <= self._width:
                lines[-1] += " " + part
            else:
                lines.append(part)
        return lines

    def usage(self, custom: str | None, actions, exclusions, prefix: str = "usage: "):
        prog = self._prog
        if custom is not None:
            return "" if custom == SUPPRESS else prefix + custom % {"prog": prog} + "\n"
        options = [action for action in actions if action.option_strings]
        positionals = [action for action in actions if not action.option_strings]
        whole = f"{prog} {self._synopsis(options + positionals, exclusions)}".strip()
        if len(prefix) + len(whole) <= self._width or whole == prog:
            return prefix + whole + "\n"
        first = _unbreakable_parts(self._synopsis(options, exclusions))
        second = _unbreakable_parts(self._synopsis(positionals, exclusions))
        beside = len(prefix) + len(prog) <= 0.75 * self._width
        indent = len(prefix) + len(prog) + 1 if beside else len(prefix)
        lines = self._fill_parts(first, indent) + self._fill_parts(second, indent)
        if not beside and len(self._fill_parts(first + second, indent)) == 1:
            lines = [" ".join(first + second)]
        margin = "\n" + " " * indent
        fits = beside and indent + len(lines[0]) <= self._width
        return prefix + prog + (" " if fits else margin) + margin.join(lines) + "\n"

    def text(self, text: str | None, indent: int = 0):
        if text is None or text == SUPPRESS:
            return ""
        expanded = text % {"prog": self._prog} if "%(prog)" in text else text
        filled = self._fill_text(expanded, max(self._width - indent, _NARROWEST), " " * indent) + "\n"
        return filled if indent else _tidy(filled)

    def _expanded_help(self, action):
        fields: dict[str, Any] = {
            "prog": self._prog, "option_strings": action.option_strings, "dest": action.dest, "nargs": action.nargs,
            "const": action.const, "default": action.default, "type": action.type, "required": action.required,
            "help": action.help, "metavar": action.metavar,
            "choices": None if action.choices is None else ", ".join([str(choice) for choice in action.choices])}
        shown = {key: value.__name__ if hasattr(value, "__name__") else value
                 for key, value in fields.items() if not _is_suppressed(value)}
        return self._get_help_string(action) % shown

    def _rows(self, section):
        rows = []
        for action in section.members:
            if action.help != SUPPRESS:
                rows.append((" " * self._indent + self._invocation(action), action))
                rows += [(" " * 2 * self._indent + self._invocation(each), each) for each in action._listed_below()]
        return rows

    def _row(self, head: str, action, column: int):
        if not action.help or action.help.isspace():
            return head + "\n"
        lines = self._split_lines(self._expanded_help(action), max(self._width - column, _NARROWEST))
        margin = "\n" + " " * column
        return (head.ljust(column) if len(head) + 2 <= column else head + margin) + margin.join(lines) + "\n"

    def help(self, usage: str, description: str | None, sections, epilog: str | None):
        tables = [self._rows(section) for section in sections]
        column = min(max([len(head) for rows in tables for head, _ in rows], default=0) + 2, self._max_help_position)
        blocks = [usage, self.text(description)]
        for section, rows in zip(sections, tables):
            about = self.text(section.description, self._indent)
            body = (about + "\n" if about else "") + "".join([self._row(head, action, column) for head, action in rows])
            if body:
                blocks.append(body if section.title in (None, SUPPRESS) else f"{section.title}:\n{body}")
        return _tidy("\n".join(blocks + [self.text(epilog)]))


class RawDescriptionHelpFormatter(HelpFormatter):
    def _fill_text(self, text, width, indent):
        return "".join([indent + line for line in text.splitlines(True)])


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    def _split_lines(self, text, width):
        return text.splitlines()


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    def _get_help_string(self, action):
        may_default = action.option_strings or action.nargs in (OPTIONAL, ZERO_OR_MORE)
        if may_default and "%(default)" not in action.help and not _is_suppressed(action.default):
            return action.help + " (default: %(default)s)"
        return action.help


class MetavarTypeHelpFormatter(HelpFormatter):
    def _get_default_metavar_for_optional(self, action): return action.type.__name__
    def _get_default_metavar_for_positional(self, action): return action.type.__name__
