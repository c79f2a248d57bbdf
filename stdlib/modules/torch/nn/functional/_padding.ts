"""Padding."""
from ..._joining import cat as _cat
from ..._tensor import Tensor


def pad(input: Tensor, pad: tuple | list, mode: str = "constant", value: int | float | None = None):
    if mode != "constant":
        raise NotImplementedError(f"padding with the mode {mode!r} is not supported yet")
    if len(pad) % 2 or len(pad) > 2 * input.dim():
        raise RuntimeError("there must be two amounts for each padded dimension")
    result = input.clone()
    for index in range(len(pad) // 2):
        dim, before, after = input.dim() - 1 - index, pad[2 * index], pad[2 * index + 1]
        parts = [result.narrow(dim, max(-before, 0), result.size(dim) + min(before, 0) + min(after, 0))]
        for position, amount in ((0, before), (2, after)):
            if amount > 0:
                sizes = result.shape[:dim] + (amount,) + result.shape[dim + 1:]
                parts.insert(position, result.new_full(sizes, 0 if value is None else value))
        result = _cat(parts, dim)
    return result
