"""Basic indexing: ints, slices, None and `...`, which all give views."""
from ._tensor import Tensor


def _locate(input, index):
    parts = index if isinstance(index, tuple) else (index,)
    consumed = 0
    for part in parts:
        if part is not None and part is not ...:
            consumed += 1
    if consumed > input.dim():
        raise IndexError(f"too many indices for tensor of dimension {input.dim()}")
    result = input
    dim = 0
    for part in parts:
        if part is None:
            result = _ops.tensor.unsqueeze(result, dim)
            dim += 1
        elif part is ...:
            dim += input.dim() - consumed
            consumed = input.dim()
        elif isinstance(part, slice):
            result = _ops.tensor.slice(result, dim, _bound(part.start), _bound(part.stop), _bound(part.step))
            dim += 1
        elif isinstance(part, int) and not isinstance(part, bool):
            result = _ops.tensor.select(result, dim, part)
        elif isinstance(part, (Tensor, list, tuple, bool)):
            return _ops.static.reject("indexing a tensor with {} is not supported yet", part)
        else:
            result = _ops.tensor.select(result, dim, _as_index(part))
    return input.detach() if result is input else result


def _bound(value):
    return None if value is None else _as_index(value)
