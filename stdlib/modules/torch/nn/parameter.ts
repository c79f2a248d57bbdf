"""The tensors that a layer registers when they are assigned to it."""
from .._creation import empty
from .._support import _FROZEN_PARAMETER, _PARAMETER
from .._tensor import Tensor


class Parameter:
    """A parameter is a marked Tensor, and not an instance of a subclass."""

    _included_ = ("Tensor",)

    @staticmethod
    def _create_(data: Tensor | None = None, requires_grad: bool = True):
        made = empty(0) if data is None else data.detach()
        _ops.tensor.set_tracking(made, _FROZEN_PARAMETER)
        return made.requires_grad_(requires_grad)

    @staticmethod
    def _test_(tensor): return _ops.tensor.tracking(tensor) >= _PARAMETER


class Buffer:
    """Assigning one to a layer registers its tensor as a buffer."""

    def __init__(self, data: Tensor, *, persistent: bool = True):
        self._data = data
        self._persistent = persistent
