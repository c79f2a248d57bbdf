"""Which live objects Taper's library has, and which it can never have."""

import functools
import sys
from types import ModuleType
from typing import Any

from .. import _native

# These stand on C extensions, so their Python is of no use.
_NATIVE_PACKAGES = {"cv2", "jax", "matplotlib", "numba", "numpy", "pandas", "PIL", "scipy", "sklearn", "tensorflow"}
_DATA = (type(None), bool, int, float, complex, str, bytes, tuple, list, dict, set, frozenset)


class Unsupported(Exception):
    """Says what a thing is, and why a script cannot have it."""


has = functools.cache(_native.library_has)
_modules = functools.cache(lambda: sorted(_native.library_modules(), key=lambda name: (name.count("."), name)))


def is_foreign(module: str | None) -> bool:
    """Whether a module's own source is no part of any model."""
    package = (module or "").partition(".")[0]
    if package in sys.stdlib_module_names:
        return package not in sys.modules or _is_standard(package)
    return package in _NATIVE_PACKAGES or package in ("torch", "taper")


def _is_standard(name: str) -> bool:
    """Whether the live module of a library module's name is the one that it stands for, and not the user's own."""
    path = getattr(sys.modules.get(name), "__file__", None)
    is_pythons = name.partition(".")[0] in sys.stdlib_module_names
    return name in sys.modules and (not is_pythons or path is None or path.startswith((sys.base_prefix, sys.prefix)))


def has_module(module: ModuleType) -> bool:
    return has(module.__name__, "") and _is_standard(module.__name__)


class Names:
    """Finds the library's name for a live object."""

    @functools.cached_property
    def _by_identity(self) -> dict[int, list[tuple[str, str]]]:
        found: dict[int, list[tuple[str, str]]] = {}
        for module in filter(_is_standard, _modules()):
            for name, value in list(vars(sys.modules[module]).items()):
                if not name.startswith("_") and type(value) not in _DATA:
                    found.setdefault(id(value), []).append((module, name))
        return found

    def find(self, value: Any) -> tuple[str, str] | None:
        if type(value) in _DATA:
            return None
        candidates = []
        if isinstance(value, type) or callable(value) and not hasattr(value, "_modules"):
            module, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
            while isinstance(module, str) and isinstance(name, str) and module:
                if _is_standard(module) and vars(sys.modules[module]).get(name) is value:
                    candidates.append((module, name))
                module = module.rpartition(".")[0]
        # The shortest path is the most public.
        candidates = [*reversed(candidates), *self._by_identity.get(id(value), ())]
        return next((candidate for candidate in candidates if has(*candidate)), None)
