"""The built-in functions that are not about iteration. The checker implements those marked intrinsic."""


@_ops.intrinsic
def isinstance(value, classes, /): ...


@_ops.intrinsic
def len(value, /): ...


@_ops.intrinsic
def hasattr(value, name, /): ...


@_ops.intrinsic
def getattr(value, name, /, *default): ...


@_ops.intrinsic
def setattr(value, name, new, /): ...


def issubclass(derived: type, classes: type | tuple, /):
    if not isinstance(classes, tuple):
        return _ops.type.derives(derived, classes)
    for each in classes:
        if issubclass(derived, each):
            return True
    return False


def _is_instance(value, classes):
    return issubclass(type(value), classes)


def _as_index(value):
    return value.__index__()


def _set_cause(exception, cause):
    exception.__cause__ = None if cause is None else _as_exception(cause)
    exception.__suppress_context__ = True


def _as_exception(value):
    exception = value() if isinstance(value, type) else value
    if isinstance(exception, BaseException):
        return exception
    return _ops.static.reject("exceptions must derive from BaseException, and {} does not", exception)


def print(*values, sep: str | None = " ", end: str | None = "\n", file=None, flush: int = False):
    separator = " " if sep is None else sep
    text = separator.join([str(value) for value in values]) + ("\n" if end is None else end)
    if file is None:
        _ops.io.write(1, text, bool(flush))
    else:
        file.write(text)
        if flush and hasattr(file, "flush"):
            file.flush()


def abs(value, /): return value.__abs__()
def repr(value, /): return _ops.value.repr(value)
def ascii(value, /): return _ops.value.ascii(value)
def format(value, specification: str = "", /): return _ops.value.format(value, specification)
def hash(value, /): return _ops.value.hash(value)
def id(value, /): return _ops.value.identity(value)
def ord(character: str, /): return _ops.str.code_point(character)
def chr(code: int, /): return _ops.str.of_code_point(code)
def bin(number: int, /): return format(+number, "#b")
def oct(number: int, /): return format(+number, "#o")
def hex(number: int, /): return format(+number, "#x")
def callable(value, /): return isinstance(value, (function, type)) or hasattr(value, "__call__")
def round(number, ndigits=None): return number.__round__() if ndigits is None else number.__round__(ndigits)
def pow(base, exp, mod=None): return base ** exp if mod is None else _ops.int.power_modulo(base, exp, mod)


def divmod(left, right, /):
    return left.__divmod__(right) if hasattr(left, "__divmod__") else (left // right, left % right)
