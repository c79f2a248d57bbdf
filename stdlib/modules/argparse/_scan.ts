"""One pass over a command line, which takes runs of positional strings and options in turn."""
from typing import Any

from ._actions import ONE_OR_MORE, PARSER, REMAINDER, SUPPRESS, Action, ArgumentError, _is_suppressed
from ._groups import _Table, _is_negative_number
from ._values import Namespace, _convert, _value_of


def _expectation(action):
    if action.nargs is None:
        return "expected one argument"
    if action.nargs == ONE_OR_MORE:
        return "expected at least one argument"
    return f"expected {action.nargs} argument" + ("" if action.nargs == 1 else "s")


class _Scan:
    parser: Any
    table: _Table
    namespace: Namespace
    words: list[str]
    separator: int  # The position of the first "--", after which nothing is an option.
    is_option: list[bool]
    at: int
    waiting: list[Action]  # The positionals that have no value yet.
    seen: list[Action]
    given: list[Action]  # Those of `seen` that the command line named or gave strings to.
    extras: list[str]

    def __init__(self, parser, words, namespace):
        self.parser, self.table, self.namespace, self.words, self.at = parser, parser._table, namespace, words, 0
        self.separator = words.index("--") if "--" in words else len(words)
        self.is_option = [at < self.separator and self.looks_like_option(word) for at, word in enumerate(words)]
        self.waiting = [action for action in self.table.actions if not action.option_strings]
        self.seen, self.given, self.extras = [], [], []

    def readings(self, word: str):
        """Each option that the word could be, the value attached to it, and whether "=" attaches that."""
        options = self.table.options
        name, equals, rest = word.partition("=")
        if word in options:
            return [(word, None, False)]
        if name in options:
            return [(name, rest, True)]
        found = []
        for option in options:
            if option == word[:2] and not self.table.is_prefixed(word, 2):
                found.append((option, word[2:], False))
            elif self.parser.allow_abbrev and option.startswith(name):
                found.append((option, rest if equals else None, equals != ""))
        return found

    def looks_like_option(self, word: str):
        if word in self.table.options:
            return True
        if len(word) < 2 or not self.table.is_prefixed(word):
            return False
        if self.readings(word):
            return True
        if _is_negative_number(word) and not any([_is_negative_number(option) for option in self.table.options]):
            return False
        return " " not in word

    def next_option(self, at: int):
        while at < len(self.words) and not self.is_option[at]:
            at += 1
        return at

    def skip_to(self, end: int):
        passed, self.at = self.words[self.at:end], end
        return passed

    def apply(self, action, strings: list[str], option: str | None):
        self.seen.append(action)
        value = _value_of(action, strings)
        if strings or action.option_strings:
            for group in self.table.exclusions:
                rivals = [other for other in group.members if other is not action and other in self.given]
                if rivals and action in group.members:
                    raise ArgumentError(action, f"not allowed with argument {rivals[0]._name()}")
            self.given.append(action)
        if not _is_suppressed(value):
            action(self.parser, self.namespace, value, option)

    def take_option(self):
        word = self.words[self.at]
        self.at += 1
        readings = self.readings(word)
        if len(readings) > 1:
            candidates = ", ".join([option for option, _, _ in readings])
            raise ArgumentError(None, f"ambiguous option: {word} could match {candidates}")
        if not readings:
            self.extras.append(word)
            return
        option, attached, by_equals = readings[0]
        calls = []
        while option in self.table.options:
            action = self.table.options[option]
            fewest, most = action._limits()
            if attached is None or most > 0:
                strings = self.take_values(action, most) if attached is None else [attached]
                if len(strings) < fewest:
                    raise ArgumentError(action, _expectation(action))
                calls.append((action, strings, option))
                break
            if by_equals or self.table.is_prefixed(option, 2) or self.table.is_prefixed(attached):
                raise ArgumentError(action, f"ignored explicit argument {attached!r}")
            # What follows a flag, as in "-xvf", is more flags.
            calls.append((action, [], option))
            word = option[0] + attached
            option, by_equals = word[:2], word[2:3] == "="
            attached = word[3:] if by_equals else word[2:] or None
        else:
            self.extras.append(word)
        for action, strings, option in calls:
            self.apply(action, strings, option)

    def take_values(self, action, most: int):
        # In Python 3.12 a fixed count takes whatever follows, options too.
        takes_options = isinstance(action.nargs, int) or action.nargs in (REMAINDER, PARSER)
        end = self.separator if takes_options else min(self.next_option(self.at), self.separator)
        return self.skip_to(min(end, self.at + most))

    def run_length(self, start: int):
        """How many positional strings follow in a row."""
        end = self.next_option(start)
        return end - start - (start <= self.separator < end)

    def end_of_share(self, action, reserved: int):
        """Where the strings of a positional end, given how many the positionals after it need."""
        if action.nargs in (REMAINDER, PARSER):
            end = len(self.words)
            while self.run_length(end) < reserved:
                end -= 1
            return end
        end = self.at + min(action._limits()[1], self.run_length(self.at) - reserved)
        return min(end + (self.at <= self.separator <= end), len(self.words))

    def take_positionals(self):
        """Shares the strings before the next option among as many positionals as they satisfy, the first greedily."""
        available = self.run_length(self.at)
        served = []
        reserved = 0
        for action in self.waiting:
            if reserved + action._limits()[0] > available:
                break
            reserved += action._limits()[0]
            served.append(action)
        for position, action in enumerate(served):
            at_option = self.at < len(self.words) and self.is_option[self.at]
            if at_option and not any([later.nargs == REMAINDER for later in served[position:]]):
                return  # Its strings may still come, after the option.
            reserved -= action._limits()[0]
            start = self.at
            strings = self.skip_to(self.end_of_share(action, reserved))
            if start <= self.separator < self.at and action.nargs != REMAINDER:
                if action.nargs != PARSER or self.separator == start:
                    del strings[self.separator - start]
            self.waiting.pop(0)
            self.apply(action, strings, None)

    def check_required(self):
        stored = self.namespace.__dict__
        missing = []
        for action in self.table.actions:
            if action in self.seen:
                continue
            if action.required:
                missing.append(action._name() or "")
            elif isinstance(action.default, str) and stored.get(action.dest) is action.default:
                stored[action.dest] = _convert(action, action.default)
        if missing:
            raise ArgumentError(None, "the following arguments are required: " + ", ".join(missing))
        for group in self.table.exclusions:
            if group.required and not any([action in self.given for action in group.members]):
                names = " ".join([action._name() or "" for action in group.members if action.help != SUPPRESS])
                raise ArgumentError(None, f"one of the arguments {names} is required")

    def run(self):
        while self.next_option(self.at) < len(self.words):
            if not self.is_option[self.at]:
                self.take_positionals()
                self.extras += self.skip_to(self.next_option(self.at))
            if self.at < len(self.words):
                self.take_option()
        self.take_positionals()
        self.extras += self.skip_to(len(self.words))
        self.check_required()
        return self.extras
