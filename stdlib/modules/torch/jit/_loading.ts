"""Loading a TorchScript archive or a bundle. Native code reads it, and a loader here gives its objects their attributes."""
import os

from .._serialization import _Loader, _any, _source
from ..nn.modules.module import _initialise
from ._script import RecursiveScriptModule, ScriptModule, _slot
from ._types import _converted


class _ArchiveLoader(_Loader):
    def __init__(self, map_location, path):
        super().__init__(map_location)
        self._place = f"{path}: record 'data.pkl'"
        self._constants = _any([])
        self._seen = {}

    def begin(self, constants): self._constants = constants
    def member(self, kind, value): return _any(kind)(value)
    def restore(self, made, state): _restore(self, _any(made), _any(state))


def _restore(loader, made, state):
    name, attributes, parameters, buffers, before, after = made._schema_(loader._constants)
    is_module = isinstance(made, ScriptModule)
    if is_module:
        _initialise(made)
    _ops.instance.set_named(made, "_constants_", loader._constants)
    is_plain = not hasattr(made, "_taper_0___setstate__")
    if not is_plain:
        made._taper_0___setstate__(state)
    elif not isinstance(state, dict):
        raise RuntimeError(f"{loader._place} gives an object of the class '{name}' no attributes")
    for attribute in attributes:
        key, kind = attribute[0], attribute[1]
        if len(attribute) > 3:
            value = attribute[3]
        elif is_plain and key in state:
            value = _converted(state[key], kind, loader._seen)
        elif not is_plain and _ops.instance.has_named(made, _slot(key)):
            value = _ops.static.get_named(made, _slot(key))
        else:
            value = _converted(None, kind, None)
        if value is NotImplemented:
            raise RuntimeError(f"{loader._place} gives '{key}' of '{name}' no value of its type, {attribute[2]}")
        _ops.instance.set_named(made, _slot(key), value)
        if is_module and (key in parameters or key in buffers or isinstance(value, ScriptModule)):
            (made._weights_ if key in parameters else made._held_ if key in buffers else made._children_)[key] = value
    # These run only when the program itself calls the module. A parent's code calls them by name.
    for hook in before:
        made.register_forward_pre_hook(NamedHook(hook))
    for hook in after:
        made.register_forward_hook(NamedHook(hook))


class NamedHook:
    def __init__(self, name): self.name = name
    def __call__(self, layer, *given): return _ops.static.get_named(layer, self.name)(*given)


def _load(source, map_location, extra_files):
    loader = _ArchiveLoader(map_location, source if isinstance(source, str) else "<bytes>")
    names = list(extra_files)
    root, contents = _ops.torchscript.load(source, _any(loader), names)
    if not isinstance(root, RecursiveScriptModule):
        raise RuntimeError(f"{loader._place} does not hold a module")
    for name, content in zip(names, contents):
        extra_files[name] = content
    return _any(root)


def _load_bundle(source, map_location, extra_files, allow_files):
    root, contents = _ops.bundle.load(source, _any(_Loader(map_location)), allow_files)
    for name in list(extra_files):
        extra_files[name] = contents.get(name, b"")
    return _any(root)


def load(
    f, map_location=None, _extra_files: dict | None = None, _restore_shapes: bool = False, *, allow_files: bool = False,
    archives_only: bool = False,
):
    source = _source(f)
    if isinstance(source, str) and not os.path.exists(source):
        raise ValueError(f"The provided filename {source} does not exist")
    if isinstance(source, str) and os.path.isdir(source):
        raise ValueError(f"The provided filename {source} is a directory")
    extra_files = _any({} if _extra_files is None else _extra_files)
    if not _ops.bundle.recognise(source):
        return _load(source, map_location, extra_files)
    if archives_only:
        raise RuntimeError("this file is a Taper bundle, and only TorchScript archives are allowed")
    return _load_bundle(source, map_location, extra_files, allow_files)
