"""Padding. A negative amount cuts."""
from ..._support import _NATURAL, _check, _iota
from ..._tensor import Tensor


def _pad_constant(input, dim, before, after, value):
    kept = input.narrow(dim, max(-before, 0), input.size(dim) + min(before, 0) + min(after, 0))
    if before <= 0 and after <= 0:
        return kept
    parts = [
        input.new_full(input.shape[:dim] + (amount,) + input.shape[dim + 1 :], value)
        for amount in (max(before, 0), max(after, 0))
    ]
    return _ops.tensor.cat(dim, parts[0], kept, parts[1])


def _pad_from_itself(input, dim, before, after, mode):
    size = input.size(dim)
    _check(
        size > 0 and size + before + after > 0, "the input and the result must not be empty along a padded dimension"
    )
    places = _iota(size + before + after, input) - before
    if mode == "reflect":
        _check(before < size and after < size, "Padding size should be less than the corresponding input dimension")
        places = size - 1 - (size - 1 - places.abs()).abs()
    elif mode == "circular":
        _check(before <= size and after <= size, "Padding value causes wrapping around more than once.")
        first = max(-before, 0)
        places = (places - first) % max(size - first + min(after, 0), 1) + first
    return _ops.tensor.take(input, dim, (places.clamp(0, size - 1),), _NATURAL)


def pad(input: Tensor, pad: tuple | list, mode: str = "constant", value: int | float | None = None):
    count = len(pad) // 2
    _check(len(pad) % 2 == 0 and count <= input.dim(), "there must be two amounts for each padded dimension")
    if mode != "constant":
        if mode not in ("reflect", "replicate", "circular"):
            raise NotImplementedError(f"Unrecognised padding mode {mode}")
        _check(not value, "only constant padding takes a value")
        if not 1 <= count <= 3 or not 1 <= input.dim() - count <= 2:
            raise NotImplementedError(
                f"{count} dimensions of a {input.dim()}D tensor cannot be padded in the mode '{mode}'"
            )
    result = input
    for index in range(count):
        dim, before, after = input.dim() - 1 - index, int(pad[2 * index]), int(pad[2 * index + 1])
        if mode == "constant" and (before or after):
            result = _pad_constant(result, dim, before, after, 0 if value is None else value)
        elif before or after:
            result = _pad_from_itself(result, dim, before, after, mode)
    return result if len(pad) and max(pad) > 0 and result.is_contiguous() else result.clone()
