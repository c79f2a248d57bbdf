"""Declaring arguments. A parser and all its groups add to one table."""
from typing import Any

from ._actions import OPTIONAL, REMAINDER, SUPPRESS, ZERO_OR_MORE, Action, ArgumentError, _NamedAction


def _is_negative_number(text: str):
    whole, point, fraction = text[1:].partition(".")
    return text.startswith("-") and (whole + fraction).isdecimal() and (fraction != "" or point == "")


class _Table:
    actions: list[Action]
    options: dict[str, Action]
    defaults: dict[str, Any]
    sections: list[_ArgumentGroup]  # The first two hold the positionals and the options that are in no other.
    exclusions: list[_MutuallyExclusiveGroup]
    prefix_chars: str
    argument_default: Any
    resolves_conflicts: bool

    def __init__(self, prefix_chars: str, argument_default, conflict_handler: str):
        if conflict_handler not in ("error", "resolve"):
            raise ValueError(f"invalid conflict_resolution value: {conflict_handler!r}")
        self.actions, self.options, self.defaults, self.sections, self.exclusions = [], {}, {}, [], []
        self.prefix_chars, self.argument_default = prefix_chars, argument_default
        self.resolves_conflicts = conflict_handler == "resolve"

    def is_prefixed(self, text: str, times: int = 1):
        return len(text) >= times and all([character in self.prefix_chars for character in text[:times]])

    def add(self, action):
        taken = [option for option in action.option_strings if option in self.options]
        if taken and not self.resolves_conflicts:
            plural = "s" if len(taken) > 1 else ""
            raise ArgumentError(action, f"conflicting option string{plural}: {', '.join(taken)}")
        for option in taken:
            loser = self.options.pop(option)
            loser.option_strings.remove(option)
            if not loser.option_strings:
                for members in [self.actions] + [group.members for group in self.sections + self.exclusions]:
                    members[:] = [member for member in members if member is not loser]
        self.actions.append(action)
        for option in action.option_strings:
            self.options[option] = action

    def inherit(self, parent):
        homes = {}
        for theirs in parent.sections:
            alike = [section for section in self.sections if section.title == theirs.title]
            home = alike[0] if alike else _ArgumentGroup(self, theirs.title, theirs.description)
            homes.update({action: home for action in theirs.members})
        for action in parent.actions:
            homes[action]._add(action)
        for exclusion in parent.exclusions:
            _MutuallyExclusiveGroup(self, None, exclusion.required).members.extend(exclusion.members)
        self.defaults.update(parent.defaults)

    def destination(self, options: list[str]):
        long = [option for option in options if self.is_prefixed(option, 2)]
        name = (long or options)[0].lstrip(self.prefix_chars).replace("-", "_")
        if not name:
            raise ValueError(f"dest= is required for options like {options[0]!r}")
        return name


class _Container:
    _table: _Table

    def _add(self, action):
        self._table.sections[1 if action.option_strings else 0]._add(action)

    def _identify(self, names: list[str], dest, required, nargs):
        """The option strings, the destination, and whether the argument must appear."""
        table = self._table
        if len(names) > 1 or (names and table.is_prefixed(names[0])):
            for name in names:
                if not table.is_prefixed(name):
                    raise ValueError(f"option {name!r} must start with one of {table.prefix_chars!r}")
            return names, table.destination(names) if dest is None else dest, bool(required)
        if names and dest is not None:
            raise ValueError("dest supplied twice for positional argument")
        if required is not None or (not names and dest is None):
            raise TypeError("a positional argument needs a name, and takes no 'required'")
        return names[:0], names[0] if names else dest, nargs not in (OPTIONAL, REMAINDER, ZERO_OR_MORE)

    def add_argument(self, *names, action=None, nargs: int | str | None = None, const=None, default=..., type=None,
                     choices=None, required: bool | None = None, help: str | None = None, metavar=None,
                     dest: str | None = None, version: str | None = None, **custom: ()):
        table = self._table
        options, target, needed = self._identify(list(names), dest, required, nargs)
        if type is not None and not callable(type):
            raise ValueError(f"{type!r} is not callable")
        given: dict[str, Any] = {**custom}
        if default is not ...:
            given["default"] = default
        elif target in table.defaults or table.argument_default is not None:
            given["default"] = table.defaults.get(target, table.argument_default)
        if action is None or isinstance(action, str):
            if custom:
                raise TypeError(f"add_argument() got an unexpected keyword argument {list(custom)[0]!r}")
            kind = "store" if action is None else action
            usual = {"store_true": False, "store_false": True, "help": SUPPRESS, "version": SUPPRESS}.get(kind)
            made = _NamedAction(options, target, nargs, const, given.get("default", usual), type, choices, needed, help,
                                metavar)
            made._become(kind, version)
        else:
            # A class of the user's is passed only what was given, so that its own defaults apply.
            described = {"nargs": nargs, "const": const, "type": type, "choices": choices, "help": help,
                         "metavar": metavar, "version": version, "required": needed or required}
            given.update({key: value for key, value in described.items() if value is not None})
            made = action(option_strings=options, dest=target, **given)
        made._limits()
        self._add(made)
        return made

    def add_argument_group(self, title: str | None = None, description: str | None = None):
        return _ArgumentGroup(self._table, title, description)

    def add_mutually_exclusive_group(self, *, required: bool = False):
        return _MutuallyExclusiveGroup(self._table, self, required)

    def set_defaults(self, **values):
        defaults = self._table.defaults
        defaults.update(values)
        for action in self._table.actions:
            if action.dest in values:
                action.default = defaults[action.dest]

    def get_default(self, dest: str):
        for action in self._table.actions:
            if action.dest == dest and action.default is not None:
                return action.default
        return self._table.defaults.get(dest)


class _ArgumentGroup(_Container):
    title: str | None
    description: str | None
    members: list[Action]

    def __init__(self, table, title: str | None, description: str | None):
        self._table, self.title, self.description, self.members = table, title, description, []
        table.sections.append(self)

    def _add(self, action):
        self._table.add(action)
        self.members.append(action)


class _MutuallyExclusiveGroup(_Container):
    _outer: _Container | None
    required: bool
    members: list[Action]

    def __init__(self, table, outer, required: bool):
        self._table, self._outer, self.required, self.members = table, outer, required, []
        table.exclusions.append(self)

    def _add(self, action):
        if action.required:
            raise ValueError("mutually exclusive arguments must be optional")
        self._outer._add(action)
        self.members.append(action)
