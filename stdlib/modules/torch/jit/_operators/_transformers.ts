"""The fast paths that PyTorch's attention layers take when no gradient is wanted."""
import torch
import torch.nn.functional as F
from torch import Tensor

from ...nn.functional._attention import _by_head, _projections

# A mask of this kind has a value for each batch and key. The other kinds broadcast as they are.
_OF_PADDING = 1


class _Nested:
    """Stands for a nested tensor: sequences of different lengths, kept here with their padding."""

    def __init__(self, padded: Tensor, is_present: Tensor):
        self.padded = padded
        self.is_present = is_present


def _tensor(value: Tensor): return value
def _padded(x): return _tensor(x.padded if isinstance(x, _Nested) else x)
def aten__nested_tensor_from_mask_left_aligned(x: Tensor, mask: Tensor): return not (mask[:, 1:] > mask[:, :-1]).any()


def aten__nested_tensor_from_mask(x: Tensor, mask: Tensor, checks: bool = True):
    if checks and not aten__nested_tensor_from_mask_left_aligned(x, mask):
        raise RuntimeError("Mask must be left-aligned without gaps")
    # The mask gives only each sequence's length.
    return _Nested(x, torch.arange(x.size(1), device=x.device) < mask.sum(1, True))


def aten_to_padded_tensor(x: _Nested, value: float, size: list | None = None):
    is_present = _tensor(x.is_present)
    length = int(is_present.sum(1).max()) if size is None else size[1]
    filled = _padded(x).where(is_present.unsqueeze(2), value)
    return F.pad(filled, (0, 0, 0, length - filled.size(1)), value=value)


def _allowed(mask, kind):
    """Any value but zero forbids, whatever the mask's dtype."""
    if mask is None:
        return None
    allowed = _tensor(mask).logical_not()
    return allowed[:, None, None] if kind == _OF_PADDING else allowed


def _attend(query, key, value, heads, weight, bias, out_weight, out_bias, allowed, shows):
    projected = _projections(query, key, value, weight, (None, None, None), bias)
    q, k, v = [_by_head(rows, heads, True) for rows in projected]
    shown = None
    if shows:
        scores = (q * q.size(-1) ** -0.5) @ k.mT
        shown = (scores if allowed is None else scores.where(allowed, -1e999)).softmax(-1)
    mixed = F.scaled_dot_product_attention(q, k, v, allowed) if shown is None else shown @ v
    return F.linear(mixed.transpose(1, 2).reshape(query.shape), out_weight, out_bias), shown


def aten__native_multi_head_attention(
    query: Tensor, key: Tensor, value: Tensor, width: int, heads: int, weight: Tensor, bias: Tensor, out_weight: Tensor,
    out_bias: Tensor, mask: Tensor | None = None, shows: bool = True, averages: bool = True, kind: int | None = None,
):
    result, shown = _attend(query, key, value, heads, weight, bias, out_weight, out_bias, _allowed(mask, kind), shows)
    return result, shown.mean(1) if shown is not None and averages else shown


def aten__transformer_encoder_layer_fwd(
    source, width: int, heads: int, weight: Tensor, bias: Tensor, out_weight: Tensor, out_bias: Tensor, uses_gelu: bool,
    norms_first: bool, eps: float, scale1: Tensor, shift1: Tensor, scale2: Tensor, shift2: Tensor, weight1: Tensor,
    bias1: Tensor, weight2: Tensor, bias2: Tensor, mask: Tensor | None = None, kind: int | None = None,
):
    x = _padded(source)
    allowed = _tensor(source.is_present)[:, None, None] if isinstance(source, _Nested) else _allowed(mask, kind)
    rows = F.layer_norm(x, (width,), scale1, shift1, eps) if norms_first else x
    x = x + _attend(rows, rows, rows, heads, weight, bias, out_weight, out_bias, allowed, False)[0]
    x = x if norms_first else F.layer_norm(x, (width,), scale1, shift1, eps)
    hidden = F.linear(F.layer_norm(x, (width,), scale2, shift2, eps) if norms_first else x, weight1, bias1)
    x = x + F.linear(F.gelu(hidden) if uses_gelu else hidden.relu(), weight2, bias2)
    x = x if norms_first else F.layer_norm(x, (width,), scale2, shift2, eps)
    return _Nested(x, source.is_present) if isinstance(source, _Nested) else x
