"""How the objects of Python's and PyTorch's own classes are made again in a script."""

import argparse
import collections
import functools
import logging
import operator
import pathlib
import random
import re
import sys
import types
import typing
from typing import Any, NamedTuple


class Name(NamedTuple):
    """Something in Taper's library that Python has no object for."""

    module: str
    name: str


def call_for(value: Any) -> tuple[Any, ...] | None:
    """What to call, and its arguments."""
    kind, torch = type(value), sys.modules.get("torch")
    if kind is re.Pattern:
        return re.compile, value.pattern, int(value.flags)
    if isinstance(value, logging.Logger):
        return logging.getLogger, value.name
    if kind is collections.deque:
        return kind, list(value), value.maxlen
    if kind is frozenset:
        return kind, in_fixed_order(value)
    if kind in (range, slice):
        return kind, value.start, value.stop, value.step
    if kind is complex:
        return kind, value.real, value.imag
    if kind in (pathlib.PosixPath, pathlib.PurePosixPath):
        return kind, str(value)
    if kind is random.Random:
        return Name("torch.jit._recipes", "restored_random"), value.getstate()
    if kind in (operator.itemgetter, operator.attrgetter):
        return kind, *value.__reduce__()[1]
    if kind is typing.TypeVar:
        return kind, value.__name__
    if not torch:
        return None
    if kind is torch.device:
        return kind, str(value)
    if kind in (torch.finfo, torch.iinfo):
        return kind, getattr(torch, value.dtype)
    if kind is torch.Generator:
        return Name("torch.jit._recipes", "restored_generator"), str(value.device), value.get_state()
    if kind.__module__ == "torch.nn.utils.weight_norm":
        return Name("torch.nn.utils._parameters", "_WeightNorm"), value.name, value.dim
    if kind.__module__ == "torch.nn.utils.spectral_norm" and kind.__name__ == "SpectralNorm":
        return (
            Name("torch.nn.utils._parameters", "_SpectralNorm"),
            value.name,
            value.n_power_iterations,
            value.eps,
            value.dim,
        )
    return None


def state_of(value: Any) -> tuple[Any, dict[str, Any]] | None:
    """Its class, and the attributes that Taper's class of that name keeps."""
    kind = type(value)
    if kind in (collections.OrderedDict, collections.Counter):
        return kind, {}
    if kind is collections.defaultdict:
        return kind, {"default_factory": value.default_factory}
    if kind is functools.partial:
        return kind, {"func": value.func, "args": value.args, "keywords": value.keywords}
    if kind in (argparse.Namespace, types.SimpleNamespace):
        return argparse.Namespace, {"_attributes": vars(value)}
    if kind.__module__.startswith("torch.optim.") and kind.__name__ in ("SGD", "Adam", "AdamW"):
        return kind, {name: getattr(value, name) for name in ("defaults", "state", "param_groups")}
    return None


def in_fixed_order(items: typing.Iterable[Any]) -> list[Any]:
    """The order of a set of strings differs from process to process."""
    found = list(items)
    return sorted(found) if all(type(item) is str for item in found) else found
