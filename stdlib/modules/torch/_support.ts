"""What the composite operators share."""
from ._dtypes import bfloat16, float16, float32


def _sizes(arguments):
    """The ints in `f(2, 3)`, `f((2, 3))` or `f([2, 3])`."""
    if len(arguments) == 1:
        only = arguments[0]
        if isinstance(only, (tuple, list)):
            return tuple(only)
    return arguments


def _widened(input):
    """A composite computes 16-bit floats in float32, and rounds once."""
    return input.to(float32) if input.dtype is float16 or input.dtype is bfloat16 else input


def _narrowed(result, input):
    return result.to(input.dtype) if input.is_floating_point() and result.dtype is float32 else result


def _floating(input, name):
    if not input.is_floating_point():
        message = f"{name}(): the input must have a floating point dtype, not {input.dtype}"
        raise RuntimeError(message) if name in ("mean", "var", "std", "norm") else NotImplementedError(message)
    return _widened(input)


def _largest(dtype):
    if dtype is float16:
        return 65504.0
    if dtype is bfloat16:
        return 3.3895313892515355e38
    return 3.4028234663852886e38 if dtype is float32 else 1.7976931348623157e308
