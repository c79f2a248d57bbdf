"""Saving and loading tensors and plain data. A file never names code to run, whatever `weights_only` says."""
import os
from collections import Counter, OrderedDict

from ._devices import _place_of, device
from ._size import Size
from .jit._loading import _load as _load_archive


def _any(value): return _ops.static.forget(value)


def _source(file):
    """A path, or the bytes of an open file."""
    if not hasattr(file, "read"):
        return os.fspath(file)
    data = file.read()
    if not isinstance(data, bytes):
        raise TypeError("the file must be opened in binary mode")
    return data


class _Loader:
    """Makes the values of a pickle that native code cannot."""

    def __init__(self, map_location):
        self._places = _any(map_location)

    def make(self, name, arguments):
        if name == "OrderedDict":
            return _any(OrderedDict(*arguments))
        if name == "Counter":
            return _any(Counter(*arguments))
        if name == "Size":
            return _any(Size(*arguments))
        return _any(device(*arguments) if name == "device" else complex(*arguments))

    def locate(self, saved):
        places = self._places
        if isinstance(places, (str, device)):
            return _place_of(places)
        wanted = places.get(saved, saved) if isinstance(places, dict) else saved if places is None else "cpu"
        if wanted != "cpu" and wanted == saved and (wanted != "cuda:0" or not _ops.cuda.is_available()):
            raise RuntimeError(f"a tensor was saved from the device '{saved}'; pass map_location='cpu' to load it")
        return _place_of(wanted)


def load(f, map_location=None, pickle_module=None, *, weights_only: bool | None = None, mmap: bool | None = None):
    source = _source(f)
    if weights_only is not None and not weights_only and _ops.torchscript.is_archive(source):
        return _load_archive(source, map_location, {})
    return _ops.checkpoint.load(source, _any(_Loader(map_location)), bool(mmap))


def save(obj, f, pickle_module=None, pickle_protocol: int = 2, _use_new_zipfile_serialization: bool = True):
    if hasattr(f, "write"):
        f.write(_ops.checkpoint.encode(_any(obj)))
    else:
        _ops.checkpoint.save(_any(obj), os.fspath(f))
