"""Taper from Python: script a live model, call it, and save it as one file that C++ loads."""

from . import _native
from ._errors import CancelledError, CompileError
from ._functions import index_hash, index_hash_, register_operator
from ._making import compile, load, script
from ._model import Model, Options
from ._native import Tensor
from ._verify import Agreement, DivergenceError, verify

__version__: str = _native.version()
__all__ = [
    "Agreement",
    "CancelledError",
    "CompileError",
    "DivergenceError",
    "Model",
    "Options",
    "Tensor",
    "compile",
    "index_hash",
    "index_hash_",
    "load",
    "register_operator",
    "script",
    "verify",
]
