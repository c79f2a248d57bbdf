"""The three ways to get a model."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, Unpack, overload

from . import _native
from ._model import File, Model, Options, native_options
from ._translator import Translator

_Class = TypeVar("_Class", bound=type)


@overload
def script(obj: None = None, /, *, check: bool = True, **options: Unpack[Options]) -> Callable[[Any], Model]: ...
@overload
def script(  # type: ignore[overload-overlap]
    obj: _Class, /, *, check: bool = True, **options: Unpack[Options]
) -> _Class: ...
@overload
def script(obj: object, /, *, check: bool = True, **options: Unpack[Options]) -> Model: ...
def script(obj: Any = None, /, *, check: bool = True, **options: Unpack[Options]) -> Any:
    """Compiles a function, or an object such as an `nn.Module`, with a copy of all the state that it reaches.

    Without `check`, a mistake is raised only when a call comes to it. A class is returned as it is.
    """
    from ._capture import capture

    if obj is None:
        return lambda later: script(later, check=check, **options)
    if isinstance(obj, type | Model):
        return obj
    given = native_options(options)
    given.check, given.allow_files = check, True
    translator = Translator()
    model = Model(_native.Model.load_bytes(translator, capture(obj, translator, check, sys._getframe(1)), given))
    model.__dict__["__wrapped__"] = obj
    if hasattr(obj, "__name__"):
        model.__dict__.update(__name__=obj.__name__, __doc__=obj.__doc__)
    return model


def compile(
    source: str | os.PathLike[str], *, import_paths: Iterable[str | os.PathLike[str]] = (), **options: Unpack[Options]
) -> Model:
    """Runs the top level of a text, or of the file at a `Path`. Its functions are the model's methods."""
    path, text = (b"<string>", source.encode()) if isinstance(source, str) else (os.fsencode(source), None)
    folders = [os.fsencode(folder) for folder in import_paths]
    return Model(_native.Model.compile(Translator(), path, text, folders, native_options(options)))


def load(
    file: File | bytes,
    *,
    device: Any = None,
    allow_files: bool = False,
    archives_only: bool = False,
    **options: Unpack[Options],
) -> Model:
    """Loads a bundle or a TorchScript archive, from a path, from its bytes or from an open file."""
    given = native_options(options)
    given.device = "" if device is None else str(device).removesuffix(":0")
    given.allow_files, given.archives_only = allow_files, archives_only
    if isinstance(file, str | os.PathLike):
        return Model(_native.Model.load(Translator(), os.fsencode(file), given))
    return Model(_native.Model.load_bytes(Translator(), file.read() if hasattr(file, "read") else file, given))
