"""Dropout. Outside training each function gives back its input."""
from ..._creation import empty_like
from ..._support import _check
from ..._tensor import Tensor

# Minus what SELU gives for a very negative input.
_SATURATION = 1.7580993408473766


def _check_chance(p):
    if not 0 <= p <= 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p}")


def _dropout(input, p, training, inplace, dropped_rank, keeps_moments):
    """What lies within the first `dropped_rank` dimensions is dropped as one. None drops single elements."""
    _check_chance(p)
    if not training or p == 0 or input.numel() == 0:
        return input
    if p == 1:
        result = input * input.new_zeros(())
    else:
        _check(dropped_rank is None or input.dim() >= dropped_rank, "the input has too few dimensions to drop channels")
        kept = (
            empty_like(input)
            if dropped_rank is None
            else input.new_empty(input.shape[:dropped_rank] + (1,) * (input.dim() - dropped_rank))
        )
        kept.bernoulli_(1 - p)
        scale = ((_SATURATION * _SATURATION * p + 1) * (1 - p)) ** -0.5
        result = (
            input * (kept * scale) + (kept - 1 + p) * (_SATURATION * scale)
            if keeps_moments
            else input * kept.div_(1 - p)
        )
    return input.copy_(result) if inplace else result


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False):
    return _dropout(input, p, training, inplace, None, False)


def dropout1d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False):
    _check(input.dim() in (2, 3), "dropout1d expects a 2D or 3D input")
    return _dropout(input, p, training, inplace, input.dim() - 1, False)


def dropout2d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False):
    return _dropout(input, p, training, inplace, 2, False)


def dropout3d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False):
    return _dropout(input, p, training, inplace, 2 if input.dim() == 5 else 1, False)


def alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False):
    return _dropout(input, p, training, inplace, None, True)


def feature_alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False):
    return _dropout(input, p, training, inplace, 2, True)
