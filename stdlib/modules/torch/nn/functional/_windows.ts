"""What convolution, pooling and folding share: windows that slide over the last dimensions of a tensor."""
from ..._support import _check, _ints
from ._padding import _pad_constant


def _each(value, rank, name):
    """One int for each of the dimensions."""
    given = _ints(value, rank)
    if len(given) != rank and len(given) != 1:
        raise RuntimeError(f"{name} must be one int or {rank} of them, but it is {list(given)}")
    return given if len(given) == rank else given * rank


def _check_sliding(kernel, stride, padding, dilation):
    _check(min(kernel + stride + dilation) > 0, "the kernel size, stride and dilation must be greater than zero")
    _check(min(padding) >= 0, "the padding must not be negative")


def _batched(input, rank, name):
    if input.dim() != rank + 1 and input.dim() != rank + 2:
        raise RuntimeError(
            f"Expected {rank + 1}D (unbatched) or {rank + 2}D (batched) input to {name}, "
            f"but got size {list(input.shape)}"
        )
    return input.unsqueeze(0) if input.dim() == rank + 1 else input


def _padded(input, padding, value=0):
    """The same amount on both sides of each dimension after the channels."""
    for index in range(len(padding)):
        input = _pad_constant(input, index + 2, padding[index], padding[index], value)
    return input


def _windows(input, kernel, stride, dilation):
    """A view as (batch, channel, *where each window is, *its elements)."""
    for index in range(len(kernel)):
        input = input.unfold(index + 2, (kernel[index] - 1) * dilation[index] + 1, stride[index])[
            ..., :: dilation[index]
        ]
    return input
