"""Attention: a product, a softmax and another product, with no branch on the data."""
from ..._dtypes import bool as _bool, finfo as _finfo, float32 as _float32
from ..._joining import cat as _cat
from ..._support import _as, _check, _floating, _iota, _is_any_recorded, _narrowed, _wide, _widened, _with_rule
from ..._tensor import Tensor
from ._dropout import dropout as _dropout
from ._linear import linear as _linear


def _softmax_or_zeros(scores):
    """A row that is wholly masked gives zeros. Any other has a peak above the floor, and so a sum of at least 1."""
    if scores.numel() == 0:
        return scores
    powers = (scores - scores.amax(-1, True).clamp_min(_finfo(scores.dtype).min)).exp()
    return _with_rule("softmax", powers * powers.sum(-1, True).clamp_min(1).reciprocal(), scores, -1)


def _product_by_heads(left, right, is_grouped):
    """The heads that share one of `right`'s are stacked into one matrix, so that nothing is repeated."""
    if not is_grouped or left.size(-3) == right.size(-3):
        return left @ right
    heads, shared, rows = left.size(-3), right.size(-3), left.size(-2)
    _check(shared > 0 and heads % shared == 0, "the number of key and value heads must divide that of the query")
    product = left.reshape(left.shape[:-3] + (shared, heads // shared * rows, left.size(-1))) @ right
    return product.view(product.shape[:-3] + (heads, rows, right.size(-1)))


def _suits_kernel(query, key, value, is_grouped):
    """Whether the one primitive can do the work: nothing is broadcast, empty or float64."""
    if query.is_cuda:
        return False
    if query.dim() != 4 or key.dim() != 4 or value.dim() != 4 or _wide(query.dtype) is not _float32:
        return False
    if 0 in query.shape or 0 in key.shape or 0 in value.shape:
        return False
    if key.size(0) != query.size(0) or value.size(0) != query.size(0) or value.size(1) != key.size(1):
        return False
    return key.size(1) == query.size(1) or is_grouped


def _as_penalties(mask):
    if mask is None:
        return None
    return _as(mask.new_zeros((), dtype=_float32).where(mask, -1e999) if mask.dtype is _bool else mask, _float32)


def _masked(scores, mask):
    fitted = mask.expand(scores.shape)
    return scores.where(fitted, -1e999) if mask.dtype is _bool else scores + fitted


def scaled_dot_product_attention(
    query: Tensor, key: Tensor, value: Tensor, attn_mask: Tensor | None = None, dropout_p: float = 0.0,
    is_causal: bool = False, *, scale: float | None = None, enable_gqa: bool = False,
):
    _check(query.dtype is key.dtype and key.dtype is value.dtype, "query, key and value must have the same dtype")
    _check(query.dim() > 1 and key.dim() > 1 and value.dim() > 1, "query, key and value need at least 2 dimensions")
    factor = max(query.size(-1), 1) ** -0.5 if scale is None else scale
    if attn_mask is not None and attn_mask.dtype not in (_bool, _float32, query.dtype):
        raise RuntimeError(f"attn_mask must be bool, float32 or of the query's dtype, but it is {attn_mask.dtype}")
    is_recorded = _is_any_recorded(query, key, value, attn_mask)
    if dropout_p == 0 and not is_recorded and _suits_kernel(query, key, value, enable_gqa):
        q, k, v = _widened(query), _widened(key), _widened(value)
        return _narrowed(_ops.tensor.attend(q, k, v, _as_penalties(attn_mask), float(factor), bool(is_causal)), query)
    scores = _product_by_heads(_floating(query, "attention"), _widened(key).mT, enable_gqa) * factor
    if is_causal:
        rows, columns = _iota(scores.size(-2), scores), _iota(scores.size(-1), scores)
        scores = scores.where(columns <= rows.unsqueeze(1), -1e999)
    weights = scores.softmax(-1) if attn_mask is None else _softmax_or_zeros(_masked(scores, attn_mask))
    if dropout_p > 0:
        weights = _dropout(weights, dropout_p)
    result = _narrowed(_product_by_heads(weights, _widened(value), enable_gqa), query)
    # Heads that were split out of one row stay interleaved, as in PyTorch, so that a view can join them again.
    if query.dim() == 4 and result.shape == query.shape and query.stride(1) < query.stride(2) and dropout_p == 0:
        return result.transpose(1, 2).contiguous().transpose(1, 2)
    return result


def _require(condition, message):
    if not condition:
        raise AssertionError(message)


def _additive(mask, dtype):
    """In the masks of the layers, True forbids."""
    _require(mask.dtype is _bool or mask.is_floating_point(), "a mask must be a bool or floating point tensor")
    return mask.new_zeros((), dtype=dtype).masked_fill(mask, -1e999) if mask.dtype is _bool else mask


def _joint_mask(attn_mask, key_padding_mask, sizes, dtype):
    """Both masks as one to add to scores of these sizes, or None."""
    batch, heads, targets, sources = sizes
    joint = None
    if attn_mask is not None:
        _require(attn_mask.dim() in (2, 3), "attn_mask must have 2 or 3 dimensions")
        wanted = (targets, sources) if attn_mask.dim() == 2 else (batch * heads, targets, sources)
        if attn_mask.shape != wanted:
            raise RuntimeError(f"attn_mask has the size {list(attn_mask.shape)}, but should have {list(wanted)}")
        joint = _additive(attn_mask if attn_mask.dim() == 2 else attn_mask.reshape(sizes), dtype)
    if key_padding_mask is None:
        return joint
    if key_padding_mask.shape != (batch, sources):
        raise AssertionError(f"key_padding_mask has the size {list(key_padding_mask.shape)}, not {[batch, sources]}")
    padding = _additive(key_padding_mask.view(batch, 1, 1, sources), dtype)
    return padding if joint is None else joint + padding


def _third(packed, index, dim=0):
    if packed is None:
        return None
    return packed.narrow(dim, index * (packed.size(dim) // 3), packed.size(dim) // 3)


def _projections(query, key, value, weight, separate, bias):
    if weight is not None and query is key and key is value:
        packed = _linear(query, weight, bias)
        return _third(packed, 0, -1), _third(packed, 1, -1), _third(packed, 2, -1)
    for_query, for_key, for_value = (
        separate if weight is None else (_third(weight, 0), _third(weight, 1), _third(weight, 2))
    )
    if for_query is None or for_key is None or for_value is None:
        raise AssertionError("the query, the key and the value each need a projection")
    return (
        _linear(query, for_query, _third(bias, 0)), _linear(key, for_key, _third(bias, 1)),
        _linear(value, for_value, _third(bias, 2)),
    )


def _by_head(rows, heads, batch_first):
    """As (batch, head, position, feature)."""
    split = rows.view(rows.shape[:-1] + (heads, rows.size(-1) // heads))
    batched = split.unsqueeze(0) if rows.dim() == 2 else split if batch_first else split.transpose(0, 1)
    return batched.transpose(1, 2)


def _extended(rows, bias, add_zero):
    """With a learnt position, and one of zeros, after the given ones."""
    sizes = (rows.size(0), rows.size(1), 1, rows.size(3))
    if bias is not None:
        rows = _cat((rows, bias.view(sizes[1:]).expand(sizes)), 2)
    return _cat((rows, rows.new_zeros(sizes)), 2) if add_zero else rows


def multi_head_attention_forward(
    query: Tensor, key: Tensor, value: Tensor, embed_dim_to_check: int, num_heads: int, in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None, bias_k: Tensor | None, bias_v: Tensor | None, add_zero_attn: bool, dropout_p: float,
    out_proj_weight: Tensor, out_proj_bias: Tensor | None, training: bool = True,
    key_padding_mask: Tensor | None = None, need_weights: bool = True, attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False, q_proj_weight: Tensor | None = None, k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None, static_k: Tensor | None = None, static_v: Tensor | None = None,
    average_attn_weights: bool = True, is_causal: bool = False, *, _batch_first: bool = False,
):
    is_batched = query.dim() == 3
    _require(query.dim() in (2, 3) and query.dim() == key.dim() == value.dim(), "the inputs must all be 2-D or all 3-D")
    if query.size(-1) != embed_dim_to_check or embed_dim_to_check % num_heads:
        raise AssertionError(f"expected {embed_dim_to_check} features in {num_heads} heads, but got {query.size(-1)}")
    _require(key.shape[:-1] == value.shape[:-1], "the key and the value must have the same length and batch size")
    _check(attn_mask is not None or not is_causal, "is_causal is only a hint: attn_mask must be given too")

    packed = None if use_separate_proj_weight else in_proj_weight
    q, k, v = _projections(query, key, value, packed, (q_proj_weight, k_proj_weight, v_proj_weight), in_proj_bias)
    q = _by_head(q, num_heads, _batch_first)
    k = _by_head(k, num_heads, _batch_first) if static_k is None else static_k.unflatten(0, (-1, num_heads))
    v = _by_head(v, num_heads, _batch_first) if static_v is None else static_v.unflatten(0, (-1, num_heads))
    _check(q.size(0) == k.size(0), "the query and the key must have the same batch size")

    padding = key_padding_mask if is_batched or key_padding_mask is None else key_padding_mask.unsqueeze(0)
    takes_hint = is_causal and padding is None and not need_weights
    mask = (
        None if takes_hint else _joint_mask(attn_mask, padding, (q.size(0), num_heads, q.size(2), k.size(2)), q.dtype)
    )
    k, v = _extended(k, bias_k, add_zero_attn), _extended(v, bias_v, add_zero_attn)
    if mask is not None and mask.size(-1) != k.size(2):
        mask = _cat((mask, mask.new_zeros(mask.shape[:-1] + (k.size(2) - mask.size(-1),))), -1)

    shown = None
    if need_weights:
        scores = (q * q.size(-1) ** -0.5) @ k.mT
        weights = _dropout((scores if mask is None else scores + mask).softmax(-1).to(q.dtype), dropout_p, training)
        mixed = weights @ v
        shown = weights.mean(1) if average_attn_weights else weights
        shown = shown if is_batched else shown.squeeze(0)
    else:
        mixed = scaled_dot_product_attention(q, k, v, mask, dropout_p if training else 0.0, takes_hint)
    joined = (mixed.transpose(1, 2) if _batch_first else mixed.permute(2, 0, 1, 3)).reshape(query.shape)
    return _linear(joined, out_proj_weight, out_proj_bias), _ops.static.doubt(shown)
