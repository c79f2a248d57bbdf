"""Conversions of parameters."""
from .._creation import tensor
from .._dtypes import finfo
from .._joining import broadcast_tensors
from .._tensor import Tensor


def broadcast_all(*values):
    """Numbers become tensors of the first tensor's dtype."""
    given = [value for value in values if isinstance(value, Tensor)]
    dtype = given[0].dtype if given else _ops.mode.default_float()
    place = given[0].device if given else None
    made = [value if isinstance(value, Tensor) else tensor(value, dtype=dtype, device=place) for value in values]
    return broadcast_tensors(*made)


def clamp_probs(probs: Tensor): return probs.clamp(finfo(probs.dtype).eps, 1 - finfo(probs.dtype).eps)


def logits_to_probs(logits: Tensor, is_binary: bool = False):
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def _sum_rightmost(value, count): return value.sum(tuple(range(-count, 0))) if count else value


def probs_to_logits(probs: Tensor, is_binary: bool = False):
    clamped = clamp_probs(probs)
    return clamped.log() - (-clamped).log1p() if is_binary else clamped.log()
