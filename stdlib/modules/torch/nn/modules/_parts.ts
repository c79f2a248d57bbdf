"""What several kinds of layer make, reset and print alike."""
from ..._creation import empty
from .. import init
from ..parameter import Parameter


def _parameter_if(is_wanted, sizes, device, dtype):
    return Parameter(empty(sizes, device=device, dtype=dtype)) if is_wanted else None


def _reset_affine(weight, bias):
    if weight is not None:
        init.ones_(weight)
    if bias is not None:
        init.zeros_(bias)


def _unusual(layer, **defaults):
    """`, name=value` for each of these attributes that differs from its default."""
    return "".join([f", {name}={getattr(layer, name)}" for name in defaults if getattr(layer, name) != defaults[name]])
