"""Loggers, and the tree that their dotted names make."""
from typing import Any

from ._handlers import StreamHandler
from ._records import CRITICAL, DEBUG, ERROR, INFO, NOTSET, WARNING, Filterer, LogRecord, _level_number, getLevelName

_OPTIONS = ("exc_info", "extra", "stack_info", "stacklevel")


def _exception_details(exc_info):
    if isinstance(exc_info, tuple):
        return exc_info
    if not isinstance(exc_info, BaseException) and not exc_info:
        return None
    error = exc_info if isinstance(exc_info, BaseException) else _ops.error.current()
    return (None, None, None) if error is None else (type(error), error, None)


def _describe_stack(depth: int):
    frames = [f'  File "{file}", line {line}, in {function}\n    {text}'
              for file, line, function, text in _ops.process.stack()[depth:]]
    return "\n".join(["Stack (most recent call last):"] + frames[::-1])


class Logger(Filterer):
    name: str
    level: int
    parent: Logger | None
    propagate: bool
    disabled: bool
    handlers: list[Any]

    def __init__(self, name: str, level: int | str = 0):
        super().__init__()
        self.name, self.level, self.parent = name, _level_number(level), None
        self.propagate, self.disabled, self.handlers = True, False, []

    def setLevel(self, level: int | str): self.level = _level_number(level)
    def getChild(self, suffix: str): return getLogger(suffix if self is root else f"{self.name}.{suffix}")
    def hasHandlers(self): return len(self._reachable_handlers()) > 0
    def __repr__(self): return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"

    def getEffectiveLevel(self) -> int:
        return self.level if self.level != NOTSET or self.parent is None else self.parent.getEffectiveLevel()

    def isEnabledFor(self, level: int):
        return not self.disabled and level > _tree.disabled_up_to and level >= self.getEffectiveLevel()

    def addHandler(self, hdlr):
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr):
        if hdlr in self.handlers:
            self.handlers.remove(hdlr)

    def _reachable_handlers(self) -> list[Any]:
        if self.propagate and self.parent is not None:
            return self.handlers + self.parent._reachable_handlers()
        return self.handlers

    def log(self, level: int, msg, *args, exc_info=None, extra=None, stack_info=False, stacklevel: int = 1):
        if not self.isEnabledFor(level):
            return
        depth = max(stacklevel, 1) - 1
        file, line, function = _ops.process.caller(depth)
        record = LogRecord(self.name, level, file, line, msg, args, _exception_details(exc_info), function,
                           _describe_stack(depth) if stack_info else None)
        if extra is not None:
            for key, value in extra.items():
                if key in record.__dict__ or key in ("message", "asctime"):
                    raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
                record.__dict__[key] = value
        self.handle(record)

    def debug(self, msg, *args, **options: _OPTIONS): self.log(DEBUG, msg, *args, **options)
    def info(self, msg, *args, **options: _OPTIONS): self.log(INFO, msg, *args, **options)
    def warning(self, msg, *args, **options: _OPTIONS): self.log(WARNING, msg, *args, **options)
    def error(self, msg, *args, **options: _OPTIONS): self.log(ERROR, msg, *args, **options)
    def critical(self, msg, *args, **options: _OPTIONS): self.log(CRITICAL, msg, *args, **options)
    def exception(self, msg, *args, exc_info=True, **options: _OPTIONS):
        self.log(ERROR, msg, *args, exc_info=exc_info, **options)

    warn = warning
    fatal = critical

    def handle(self, record):
        passed = not self.disabled and self.filter(record)
        if not passed:
            return
        for handler in self._reachable_handlers() or [_last_resort()]:
            if record.levelno >= handler.level:
                handler.handle(passed if isinstance(passed, LogRecord) else record)


class RootLogger(Logger):
    def __init__(self, level: int | str):
        super().__init__("root", level)


class LoggerAdapter:
    def __init__(self, logger, extra=None):
        self.logger, self.extra = logger, extra

    @property
    def name(self): return self.logger.name

    def setLevel(self, level: int | str): self.logger.setLevel(level)
    def getEffectiveLevel(self): return self.logger.getEffectiveLevel()
    def isEnabledFor(self, level: int): return self.logger.isEnabledFor(level)
    def hasHandlers(self): return self.logger.hasHandlers()
    def process(self, msg, kwargs): return msg, {**kwargs, "extra": self.extra}

    def log(self, level: int, msg, *args, **options):
        if self.isEnabledFor(level):
            given: dict[str, Any] = {**options}
            message, processed = self.process(msg, given)
            self.logger.log(level, message, *args, **processed)

    # These take any keyword, because a subclass's `process` may remove its own.
    def debug(self, msg, *args, **options): self.log(DEBUG, msg, *args, **options)
    def info(self, msg, *args, **options): self.log(INFO, msg, *args, **options)
    def warning(self, msg, *args, **options): self.log(WARNING, msg, *args, **options)
    def error(self, msg, *args, **options): self.log(ERROR, msg, *args, **options)
    def critical(self, msg, *args, **options): self.log(CRITICAL, msg, *args, **options)
    def exception(self, msg, *args, exc_info=True, **options): self.log(ERROR, msg, *args, exc_info=exc_info, **options)

    warn = warning
    fatal = critical


def _last_resort():
    handler = StreamHandler()
    handler.setLevel(WARNING)
    return handler


class _Tree:
    loggers: dict[str, Logger]
    disabled_up_to: int

    def __init__(self):
        self.loggers, self.disabled_up_to = {}, NOTSET

    def add(self, name: str):
        logger = self.loggers[name] = Logger(name)
        ancestor = name.rpartition(".")[0]
        while ancestor and ancestor not in self.loggers:
            ancestor = ancestor.rpartition(".")[0]
        logger.parent = self.loggers[ancestor] if ancestor else root
        for other in self.loggers.values():
            if other.parent is logger.parent and other.name.startswith(name + "."):
                other.parent = logger


root = RootLogger(WARNING)
_tree = _Tree()


def getLogger(name: str | None = None) -> Logger:
    if not name or name == "root":
        return root
    if name not in _tree.loggers:
        _tree.add(name)
    return _tree.loggers[name]


def disable(level: int | str = 50):
    _tree.disabled_up_to = _level_number(level)


def shutdown():
    for logger in [root, *_tree.loggers.values()]:
        for handler in logger.handlers:
            handler.flush()
            handler.close()
