"""Levels, the record of one event, and filters on records."""
import os
import time
from typing import Any

from _attribute_bag import AttributeBag

NOTSET = 0
DEBUG = 10
INFO = 20
WARNING = 30
WARN = 30
ERROR = 40
CRITICAL = 50
FATAL = 50

_levels: dict[str, int] = {"CRITICAL": CRITICAL, "FATAL": FATAL, "ERROR": ERROR, "WARN": WARN, "WARNING": WARNING,
                           "INFO": INFO, "DEBUG": DEBUG, "NOTSET": NOTSET}
_names: dict[int, str] = {level: name for name, level in _levels.items() if name != "FATAL"}
_started = time.time()


def addLevelName(level: int, levelName: str):
    _levels[levelName] = level
    _names[level] = levelName


def getLevelNamesMapping():
    return _levels.copy()


def getLevelName(level: int | str) -> Any:
    return _levels.get(level, f"Level {level}") if isinstance(level, str) else _names.get(level, f"Level {level}")


def _level_number(level: int | str) -> int:
    if not isinstance(level, str):
        return level
    if level not in _levels:
        raise ValueError(f"Unknown level: {level!r}")
    return _levels[level]


class LogRecord(AttributeBag):
    def __init__(self, name, level: int, pathname: str, lineno: int, msg, args, exc_info, func=None, sinfo=None):
        super().__init__()
        now = time.time()
        self.name, self.msg = name, msg
        # One dictionary is the source of named fields, as in "%(key)s".
        self.args = args
        if self.args and len(self.args) == 1 and isinstance(self.args[0], dict) and self.args[0]:
            self.args = self.args[0]
        self.levelname, self.levelno = getLevelName(level), level
        self.pathname, self.filename = pathname, os.path.basename(pathname)
        self.module = os.path.splitext(os.path.basename(pathname))[0]
        self.exc_info, self.exc_text, self.stack_info = exc_info, None, sinfo
        self.lineno, self.funcName = lineno, func
        self.created, self.msecs, self.relativeCreated = now, now % 1.0 * 1000 // 1, (now - _started) * 1000
        self.thread, self.threadName, self.taskName = 0, "MainThread", None
        self.processName, self.process = "MainProcess", _ops.os.process_id()

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)

    def __repr__(self):
        return f'<LogRecord: {self.name}, {self.levelno}, {self.pathname}, {self.lineno}, "{self.msg}">'


class Filter:
    name: str

    def __init__(self, name: str = ""):
        self.name = name

    def filter(self, record):
        return self.name == "" or (record.name + ".").startswith(self.name + ".")


class Filterer:
    filters: list[Any]

    def __init__(self):
        self.filters = []

    def addFilter(self, filter):
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter):
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record):
        """The record to pass on, which a filter may have replaced, or False."""
        for each in self.filters:
            verdict = each.filter(record) if hasattr(each, "filter") else each(record)
            if not verdict:
                return False
            if isinstance(verdict, LogRecord):
                record = verdict
        return record
