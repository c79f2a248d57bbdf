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


@_ops.intrinsic
def delattr(value, name, /): ...


@_ops.intrinsic
def callable(value, /): ...


def issubclass(derived: type, classes: type | tuple, /):
    if not isinstance(classes, tuple):
        if _ops.static.is_structural(classes):
            return _ops.static.has_instances_of(derived, classes)
        return _ops.type.derives(derived, classes)
    for each in classes:
        if issubclass(derived, each):
            return True
    return False


def _is_instance(value, classes):
    return issubclass(type(value), classes)


def exit(code=None):
    raise SystemExit(code)


quit = exit


def abs(value, /): return value.__abs__()
def repr(value, /): return _ops.value.repr(value)
def ascii(value, /): return _ops.value.ascii(value)
def format(value, specification: str = "", /): return _ops.value.format(value, specification)
def hash(value, /): return _ops.value.hash(value)
def id(value, /): return _ops.value.identity(value)
def chr(code: int, /): return _ops.str.of_code_point(code)
def bin(number: int, /): return format(+number, "#b")
def oct(number: int, /): return format(+number, "#o")
def hex(number: int, /): return format(+number, "#x")
def vars(value, /): return value.__dict__
def round(number, ndigits=None): return number.__round__() if ndigits is None else number.__round__(ndigits)
def pow(base, exp, mod=None): return base ** exp if mod is None else _ops.int.power_modulo(base, exp, mod)


def ord(character: str | bytes | bytearray, /):
    return _ops.str.code_point(character if isinstance(character, str) else character.decode("latin-1"))


def divmod(left, right, /):
    if hasattr(left, "__divmod__"):
        return left.__divmod__(right)
    return right.__rdivmod__(left) if hasattr(right, "__rdivmod__") else (left // right, left % right)
