"""Keeps the outputs of a model's submodules, for `taper.verify`."""
from torch import Tensor


def _kept(value):
    """A copy of the tensors in a value, since a later layer may write to them."""
    if isinstance(value, Tensor):
        return _ops.static.forget(value.detach().clone())
    if isinstance(value, (list, tuple)):
        return _ops.static.forget([_kept(item) for item in value])
    return _ops.static.forget({key: _kept(item) for key, item in value.items()} if isinstance(value, dict) else value)


class Recorder:
    def __init__(self, model, names):
        self.outputs = []
        for name in names:
            model.get_submodule(name).register_forward_hook(self._hook(name))

    def _hook(self, name):
        def hook(layer, given, result):
            self.outputs.append((name, _kept(_ops.static.forget(result))))

        return hook
