"""Turns a record into text."""
import string
import time
from typing import Any

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"


def _field(name: str, style: str):
    if style not in ("%", "{", "$"):
        raise ValueError("Style must be one of: %,{,$")
    return f"%({name})s" if style == "%" else f"{{{name}}}" if style == "{" else f"${{{name}}}"


class Formatter:
    _fmt: str
    _style: str
    _defaults: dict[str, Any]
    datefmt: str | None
    converter: Any

    def __init__(self, fmt: str | None = None, datefmt: str | None = None, style: str = "%", validate: bool = True, *,
                 defaults: dict | None = None):
        plain = _field("message", style)
        self._fmt, self.datefmt, self._style = fmt or plain, datefmt, style
        self._defaults = {} if defaults is None else {**defaults}
        self.converter = time.localtime
        if validate and ("%(" if style == "%" else style) not in self._fmt:
            raise ValueError(f"Invalid format {fmt!r} for {style!r} style")

    def usesTime(self):
        return any([opening + "asctime" in self._fmt for opening in ("%(", "{", "$")])

    def formatTime(self, record, datefmt=None):
        moment = self.converter(record.created)
        if datefmt:
            return time.strftime(datefmt, moment)
        return time.strftime("%Y-%m-%d %H:%M:%S", moment) + f",{int(record.msecs):03}"

    def formatException(self, ei):
        return "NoneType: None" if ei[1] is None else _ops.error.describe(ei[1]).removesuffix("\n")

    def formatStack(self, stack_info):
        return stack_info

    def formatMessage(self, record):
        fields = {**self._defaults, **record.__dict__}
        try:
            if self._style == "%":
                return self._fmt % fields
            return self._fmt.format_map(fields) if self._style == "{" else string.Template(self._fmt).substitute(fields)
        except KeyError as error:
            raise ValueError(f"Formatting field not found in record: {error}")

    def format(self, record):
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        if record.exc_text:
            text = text.removesuffix("\n") + "\n" + record.exc_text
        return text.removesuffix("\n") + "\n" + self.formatStack(record.stack_info) if record.stack_info else text
