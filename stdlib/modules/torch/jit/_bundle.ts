"""The parts of saving and restoring a bundle that depend on the library's classes. docs/bundles.md has the format."""
from ..nn.modules._registry import _Hook
from ..nn.modules.module import _any, _initialise, _store


class Absent:
    """Stands for a value that could not be saved."""

    def __init__(self, reason): self._reason_ = reason
    def _refuse(self, *args, **kwargs): raise RuntimeError(self._reason_)
    def __repr__(self): return f"<absent: {self._reason_}>"
    def __hash__(self): return id(self)

    __getattr__ = __call__ = __bool__ = __str__ = __format__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = _refuse
    __ge__ = __len__ = __iter__ = __contains__ = __getitem__ = __setitem__ = __int__ = __float__ = __index__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __enter__ = _refuse


def _hooks(entries): return [(entry.function, entry.with_kwargs, entry.always_call) for entry in entries]


def _parts_of_layer(layer):
    hooks = _hooks(layer._before_hooks_), _hooks(layer._after_hooks_)
    others = {name: value for name, value in layer._undeclared_.items()}
    return layer._weights_, layer._held_, layer._children_, list(layer._unsaved_), hooks[0], hooks[1], others


def _restore_layer(layer, parameters, buffers, children, unsaved, before, after, attributes):
    _initialise(layer)
    for table, saved in ((layer._weights_, parameters), (layer._held_, buffers), (layer._children_, children)):
        table.update(saved)
        for name, value in table.items():
            # An archive's module has each of these under a name of its own.
            if "_constants_" not in attributes:
                _store(layer, name, value)
    for name, value in attributes.items():
        _store(layer, name, value)
    layer._unsaved_.update(unsaved)
    for entries, saved in ((layer._before_hooks_, before), (layer._after_hooks_, after)):
        for function, with_kwargs, always_call in saved:
            entries.append(_any(_Hook(function, with_kwargs, always_call)))
            _store(layer, "_is_hooked_", _any(True))


def parts_of_layer(layer): return _parts_of_layer(_any(layer))


def restore_layer(layer, parameters, buffers, children, unsaved, before, after, attributes):
    _restore_layer(_any(layer), parameters, buffers, children, unsaved, before, after, attributes)


def recipe_for(value):
    """A public function and the arguments with which it makes the value again, or None."""
    from ._recipes import recipe_for

    return recipe_for(value)
