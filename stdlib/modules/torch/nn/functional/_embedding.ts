"""Looking up the rows of a table."""
from ..._dtypes import int32 as _int32, int64 as _int64
from ..._support import (
    _NATURAL, _NATURAL_OR_RUNTIME_ERROR, _REPLACE, _as, _check, _iota, _is_recorded, _narrowed, _with_rule,
)
from ..._tensor import Tensor

# In the order of rt::Pooling.
_POOLINGS = ("sum", "mean", "max")


def _padding_row(padding_idx, rows):
    if padding_idx is None:
        return None
    if padding_idx != 0 and not -rows <= padding_idx < rows:
        raise AssertionError(f"padding_idx is {padding_idx}, but the table has {rows} rows")
    return padding_idx + rows if padding_idx < 0 else padding_idx


def _check_indices(indices):
    if indices.dtype is not _int64 and indices.dtype is not _int32:
        raise RuntimeError(f"the indices of an embedding must be int64 or int32, not {indices.dtype}")


def _limit_norms(weight, indices, max_norm, norm_type):
    """Shrinks, in the table itself, each named row that is too long."""
    table = weight.detach()
    rows = _ops.tensor.take(table, 0, (indices,), _NATURAL)
    norms = rows.norm(norm_type, -1, True).double()
    shrunk = _as(rows * (max_norm / (norms + 1e-7)).where(norms > max_norm, 1), table.dtype)
    _ops.tensor.put(table, 0, (indices,), _NATURAL, shrunk, _REPLACE)


def embedding(
    input: Tensor, weight: Tensor, padding_idx: int | None = None, max_norm: float | None = None,
    norm_type: float = 2.0, scale_grad_by_freq: bool = False, sparse: bool = False,
):
    _check(weight.dim() == 2, "'weight' must be 2-D")
    _check_indices(input)
    padding = _padding_row(padding_idx, weight.size(0))
    if max_norm is not None:
        _limit_norms(weight, input, max_norm, norm_type)
    rows = _ops.tensor.take(weight, 0, (input,), _NATURAL)
    return _with_rule("embedding", rows, weight, input, padding, scale_grad_by_freq)


def _bag_starts(input, offsets):
    if input.dim() == 2 and offsets is None:
        return _iota(input.size(0), input) * input.size(1)
    if input.dim() != 1 or offsets is None or offsets.dim() != 1:
        raise ValueError("embedding_bag takes a matrix of indices, or a vector of them with a vector of offsets")
    return offsets


def embedding_bag(
    input: Tensor, weight: Tensor, offsets: Tensor | None = None, max_norm: float | None = None, norm_type: float = 2.0,
    scale_grad_by_freq: bool = False, mode: str = "mean", sparse: bool = False,
    per_sample_weights: Tensor | None = None, include_last_offset: bool = False, padding_idx: int | None = None,
):
    if per_sample_weights is not None and per_sample_weights.shape != input.shape:
        raise ValueError(f"per_sample_weights has the size {per_sample_weights.shape}, and the input {input.shape}")
    if weight.dim() != 2:
        raise ValueError(f"weight must be a matrix, but it has {weight.dim()} dimensions")
    if mode not in _POOLINGS:
        raise ValueError("mode has to be one of sum, mean or max")
    if mode == "max" and (sparse or scale_grad_by_freq):
        raise ValueError("the mode 'max' supports neither sparse nor scale_grad_by_freq")
    if scale_grad_by_freq and _is_recorded(weight):
        raise NotImplementedError("the gradient of embedding_bag cannot be scaled by frequency")
    starts = _bag_starts(input, offsets)
    if per_sample_weights is not None and mode != "sum":
        raise NotImplementedError(f"per_sample_weights needs the mode 'sum', not '{mode}'")
    _check(padding_idx is None or -weight.size(0) <= padding_idx < weight.size(0), "padding_idx is outside the table")
    if max_norm is not None:
        _limit_norms(weight, input, max_norm, norm_type)
    pooled = _ops.tensor.pool_rows(
        weight, input.reshape(-1), starts, include_last_offset and offsets is not None, _POOLINGS.index(mode),
        None if per_sample_weights is None else per_sample_weights.reshape(-1),
        -1 if padding_idx is None else padding_idx % weight.size(0),
    )
    return _narrowed(pooled, weight)


def one_hot(input: Tensor, num_classes: int = -1):
    _check(input.dtype is _int64, "one_hot needs an int64 tensor")
    _check(num_classes > 0 or input.numel(), "the number of classes cannot be inferred from an empty tensor")
    classes = _iota(int(input.max()) + 1 if num_classes == -1 else num_classes, input)
    # Looking each class up checks its range, with no branch on the data.
    checked = _ops.tensor.take(classes, 0, (input,), _NATURAL_OR_RUNTIME_ERROR)
    return _as(checked.unsqueeze(-1) == classes, _int64).contiguous()
