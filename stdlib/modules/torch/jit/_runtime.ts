"""What an archive's generated code calls, apart from operators."""
from enum import Enum

from .._creation import tensor
from .._devices import strided
from .._dtypes import bool as _bool, int64
from ..nn.modules.module import _any
from ._script import Error, Future, _store
from ._types import _converted, _dtype_numbered, _format_numbered, _has_type


def dtype(number: int | None): return None if number is None else _dtype_numbered(number)
def memory_format(number: int | None): return None if number is None else _format_numbered(number)
def has_type(value, kind): return bool(_has_type(_any(value), _any(kind)))
def name_of(holder): return holder.name if isinstance(holder, Enum) else getattr(_any(holder), ".name")
def value_of(holder): return holder.value if isinstance(holder, Enum) else getattr(_any(holder), ".value")
def store_weight(holder, slot, value): _store(_any(holder), slot, _any(value))
def int_elements(data): return tensor(data, dtype=int64) if isinstance(data, list) else data
def bool_elements(data): return tensor(data, dtype=_bool) if isinstance(data, list) else data
def finished(result): return Future(_any(result))


def unsupported(name, *arguments, **keywords):
    if not _ops.host.has_operator(name):
        raise NotImplementedError(f"Taper lacks the operator {name}")
    return _ops.host.call_operator(name, _any((*arguments, *keywords.values())))


def layout(number: int | None):
    if number:
        raise NotImplementedError("Taper has only the strided layout")
    return strided


def new(kind, constants):
    made = _any(object.__new__(kind))
    _ops.instance.set_named(made, "_constants_", constants)
    return made


def _argument(method, parameter, index, given, named):
    name = parameter[0]
    if index < len(given) and name in named:
        raise RuntimeError(f"{method}() got two values for argument '{name}'")
    if index >= len(given) and name not in named and len(parameter) < 4:
        raise RuntimeError(f"{method}() is missing value for argument '{name}', of type '{parameter[2]}'")
    value = given[index] if index < len(given) else named[name] if name in named else parameter[3]
    converted = _converted(value, parameter[1], None)
    if converted is NotImplemented:
        raise RuntimeError(
            f"{method}() Expected a value of type '{parameter[2]}' for argument '{name}' but instead found type "
            f"'{type(value).__name__}'."
        )
    return converted


def _enter(body, method, parameters, result, given, named):
    if len(given) > len(parameters):
        raise RuntimeError(f"{method}() expected at most {len(parameters)} argument(s) but received {len(given)}")
    for keyword in named:
        if keyword not in [parameter[0] for parameter in parameters]:
            raise RuntimeError(f"Unknown keyword argument '{keyword}' for operator '{method}'")
    arguments = [_argument(method, parameters[index], index, given, named) for index in range(len(parameters))]
    try:
        value = body(*arguments)
    except (Error, RuntimeError, MemoryError):
        raise
    except Exception as error:
        raise RuntimeError(f"{type(error).__name__}: {error}").with_traceback(error.__traceback__) from None
    converted = _converted(value, result, None)
    if converted is NotImplemented:
        raise RuntimeError(f"{method}() gave a '{type(value).__name__}', which is not the type that it declares")
    return converted


def enter(body, method, parameters, result, given, named):
    """Calls a method for the program. As in PyTorch, whatever an operator raises arrives as a RuntimeError."""
    return _enter(_any(body), method, _any(parameters), _any(result), _any(given), _any(named))
