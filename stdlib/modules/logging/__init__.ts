"""Logging: a logger makes a record, and its handlers and those of its ancestors format and write it."""
import warnings

from ._formatter import BASIC_FORMAT, Formatter, _field
from ._handlers import FileHandler, Handler, NullHandler, StreamHandler
from ._loggers import _OPTIONS, Logger, LoggerAdapter, RootLogger, disable, getLogger, root, shutdown
from ._records import (CRITICAL, DEBUG, ERROR, FATAL, INFO, NOTSET, WARN, WARNING, Filter, Filterer, LogRecord,
                       addLevelName, getLevelName, getLevelNamesMapping)


def basicConfig(*, filename=None, filemode: str = "a", format: str | None = None, datefmt: str | None = None,
                style: str = "%", level: int | str | None = None, stream=None, handlers=None, force: bool = False,
                encoding: str | None = None, errors: str | None = "backslashreplace"):
    while force and root.handlers:
        root.handlers.pop(0).close()
    if root.handlers:
        return
    if (filename is not None) + (stream is not None) + (handlers is not None) > 1:
        raise ValueError("only one of 'filename', 'stream' and 'handlers' may be given")
    basic = ":".join([_field(name, style) for name in ("levelname", "name", "message")])
    formatter = Formatter(basic if format is None else format, datefmt, style)
    if handlers is None:
        handlers = [FileHandler(filename, filemode, encoding, errors=errors) if filename else StreamHandler(stream)]
    for handler in handlers:
        if handler.formatter is None:
            handler.setFormatter(formatter)
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)


def _log_warning(text):
    logger = getLogger("py.warnings")
    if not logger.handlers:
        logger.addHandler(NullHandler())
    logger.warning(text)


def captureWarnings(capture: bool):
    warnings._sinks[:] = [_log_warning] if capture else []


def _configured_root():
    basicConfig()
    return root


def log(level, msg, *args, **options: _OPTIONS): _configured_root().log(level, msg, *args, **options)
def debug(msg, *args, **options: _OPTIONS): _configured_root().debug(msg, *args, **options)
def info(msg, *args, **options: _OPTIONS): _configured_root().info(msg, *args, **options)
def warning(msg, *args, **options: _OPTIONS): _configured_root().warning(msg, *args, **options)
def error(msg, *args, **options: _OPTIONS): _configured_root().error(msg, *args, **options)
def critical(msg, *args, **options: _OPTIONS): _configured_root().critical(msg, *args, **options)
def exception(msg, *args, **options: _OPTIONS): _configured_root().exception(msg, *args, **options)


warn = warning
fatal = critical
