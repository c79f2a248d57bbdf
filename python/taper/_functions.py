"""The functions that scripts get from `import taper`, and the operators that Python gives to scripts."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from . import _native
from ._making import compile
from ._model import Model
from ._translator import Translator

_Tensor = TypeVar("_Tensor")


@functools.cache
def _library() -> Model:
    return compile("").library("taper")


def index_hash(indices: _Tensor, *, modulo: int, seed: int = 0) -> _Tensor:
    """Maps feature ids into a table of `modulo` rows. The arithmetic wraps in the ids' own width."""
    return _library().call("index_hash", indices, modulo=modulo, seed=seed)


def index_hash_(indices: _Tensor, *, modulo: int, seed: int = 0) -> _Tensor:
    _library().call("index_hash_", indices, modulo=modulo, seed=seed)
    return indices


def register_operator(name: str, function: Callable[..., Any] | None) -> None:
    """Lets scripts and archives call a Python function, named "space::name", as `torch.ops.space.name`."""
    _native.register_operator(Translator(), name, function)
