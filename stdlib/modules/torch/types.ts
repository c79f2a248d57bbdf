"""Aliases for annotations."""
from ._devices import device as _device

Device = _device | str | int | None
Number = int | float | bool
