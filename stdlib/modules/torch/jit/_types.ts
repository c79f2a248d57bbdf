"""TorchScript's types, as an archive's generated code describes them.

A type is one of the archive's classes, a name such as "Tensor", or a tuple of a form and its arguments, as in
`("List", "int")`. `Optional` is a "Union" with "NoneType".
"""
from enum import Enum

from .. import _dtypes as _d
from .._devices import channels_last, channels_last_3d, contiguous_format, device, memory_format, preserve_format
from .._tensor import Tensor
from ..nn.modules.module import Module, _any

# By TorchScript's numbers for them. A name stands for one that Taper lacks.
_DTYPES = (
    _d.uint8, _d.int8, _d.int16, _d.int32, _d.int64, _d.float16, _d.float32, _d.float64, "complex32", _d.complex64,
    _d.complex128, _d.bool, "qint8", "quint8", "qint32", _d.bfloat16, "quint4x2", "quint2x4", "bits1x8", "bits2x4",
    "bits4x2", "bits8", "bits16", "float8_e5m2", "float8_e4m3fn", "float8_e5m2fnuz", "float8_e4m3fnuz", _d.uint16,
    _d.uint32, _d.uint64,
)


def _dtype_numbered(number: int):
    found = _any(_DTYPES)[number] if 0 <= number < len(_DTYPES) else f"number {number}"
    if not isinstance(found, _d.dtype):
        raise NotImplementedError(f"Taper lacks the dtype torch.{found}")
    return found


def _number_of(dtype: _d.dtype):
    if dtype is _d.float32:
        return 6
    number = 0
    while _any(_DTYPES)[number] is not dtype:
        number += 1
    return number


def _format_numbered(number: int):
    if not 0 <= number <= 3:
        raise RuntimeError(f"no memory format has the number {number}")
    if number < 2:
        return preserve_format if number else contiguous_format
    return channels_last if number == 2 else channels_last_3d


def _is_named(value, name):
    if name == "Tensor":
        return isinstance(value, Tensor)
    if name == "NoneType" or name == "None":
        return value is None
    if name == "bool":
        return isinstance(value, bool)
    if name == "int":
        return isinstance(value, int) and not isinstance(value, bool)
    if name == "float":
        return isinstance(value, float)
    if name == "complex":
        return isinstance(value, complex)
    if name == "number":
        return isinstance(value, (int, float, complex))
    if name == "str":
        return isinstance(value, str)
    if name == "Device":
        return isinstance(value, device)
    if name == "list":
        return isinstance(value, list)
    if name == "tuple":
        return isinstance(value, tuple)
    if name == "dict":
        return isinstance(value, dict)
    return name != "Module" or isinstance(value, Module)


def _has_type(value, kind):
    """An empty container has every type of its form."""
    if not isinstance(kind, tuple):
        return _is_named(value, kind) if isinstance(kind, str) else isinstance(value, kind)
    form, parts = kind[0], kind[1:]
    if form == "Union":
        return any([_has_type(value, part) for part in parts])
    if form == "List":
        return isinstance(value, list) and all([_has_type(_any(item), parts[0]) for item in value])
    if form == "Dict":
        pair = _any(("Tuple",) + parts)
        return isinstance(value, dict) and all([_has_type(_any(item), pair) for item in value.items()])
    if form == "Tuple":
        fits = isinstance(value, tuple) and len(value) == len(parts)
        return fits and all([_has_type(_any(value)[at], parts[at]) for at in range(len(parts))])
    return True


def _converted_to_named(value, name):
    if _is_named(value, name):
        return value
    is_number = isinstance(value, (int, float)) or isinstance(value, Tensor) and value.numel() == 1
    if name == "int":
        if isinstance(value, _d.dtype):
            return _number_of(value)
        if isinstance(value, memory_format):
            return [_format_numbered(number) is value for number in range(4)].index(True)
        return int(_any(value)) if is_number and not isinstance(value, float) else NotImplemented
    if is_number and (name == "float" or name == "bool"):
        return float(_any(value)) if name == "float" else bool(value)
    if name == "complex" and is_number:
        return complex(_any(value))
    return device(value) if name == "Device" and isinstance(value, str) else NotImplemented


def _is_whole(items):
    for item in items:
        if item is NotImplemented:
            return False
    return True


def _converted_items(value, parts, seen):
    if not isinstance(value, (tuple, list)) or len(value) != len(parts):
        return NotImplemented
    items = [_converted(_any(value)[at], parts[at], seen) for at in range(len(parts))]
    return _any(tuple(items)) if _is_whole(items) else NotImplemented


def _converted_list(value, part, seen):
    items = [_converted(item, part, seen) for item in value]
    if not _is_whole(items):
        return NotImplemented
    if seen is None or not isinstance(value, list):
        return _any(items)
    value[:] = items
    return value


def _converted_dict(value, key_kind, kind, seen):
    table = _any({}) if seen is None else value
    for key, item in list(value.items()):
        own_key, converted = _converted(key, key_kind, None), _converted(item, kind, seen)
        if converted is NotImplemented or own_key is NotImplemented:
            return NotImplemented
        table[own_key] = converted
    return table


def _converted_to_class(value, kind, seen):
    if issubclass(kind, tuple):
        items = _converted_items(value, _any([field[1] for field in kind._schema_(None)[1]]), seen)
        return items if items is NotImplemented else kind(*items)
    if issubclass(kind, Enum) and isinstance(value, Enum) and not isinstance(value, kind):
        return kind(value.value)
    return value if isinstance(value, kind) else NotImplemented


def _converted_to_union(value, parts, seen):
    if value is None:
        return None if "NoneType" in parts else NotImplemented
    members = [part for part in parts if not isinstance(part, str) or part != "NoneType"]
    exact = [part for part in members if _has_type(value, part)] if len(members) > 1 else members
    for part in exact or members:
        converted = _converted(value, part, seen)
        if converted is not NotImplemented:
            return converted
    return NotImplemented


def _convert(value, kind, seen):
    if isinstance(kind, str):
        return _converted_to_named(value, kind)
    if not isinstance(kind, tuple):
        return _converted_to_class(value, _any(kind), seen)
    form = kind[0]
    if form == "Union":
        return _converted_to_union(value, _any(kind[1:]), seen)
    if form == "Tuple":
        return _converted_items(value, _any(kind[1:]), seen)
    if form != "List" and form != "Dict":
        return value
    if seen is not None and isinstance(value, (list, dict)):
        if (id(value), kind) in seen:
            return value
        seen[id(value), kind] = value
    if form == "List":
        is_sequence = isinstance(value, (list, tuple, range))
        return _converted_list(_any(value), kind[1], seen) if is_sequence else NotImplemented
    return _converted_dict(_any(value), kind[1], kind[2], seen) if isinstance(value, dict) else NotImplemented


def _converted(value, kind, seen):
    """The value as that type, or NotImplemented.

    Lists and dicts are copied. With a dict for `seen` they are changed in place instead, once each, and so stay shared.
    """
    return _any(_convert(_any(value), _any(kind), _any(seen)))
