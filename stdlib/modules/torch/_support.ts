"""What the composite operators share."""
from ._dtypes import bfloat16, complex128, complex64, float16, float32, float64
from ._tensor import Tensor

Number = int | float | complex
Ints = int | tuple | list

# How `tensor.take` and `tensor.put` treat an index, in the order of rt::Bounds.
_WRAPPING = 0
_NATURAL = 1
_NATURAL_OR_RUNTIME_ERROR = 2

# In the order of rt::Combine.
_REPLACE = 0
_ADD = 1
_MULTIPLY = 2
_MAXIMUM = 3
_MINIMUM = 4

# In the order of rt::Tracking.
_UNTRACKED = 0
_DERIVED = 1
_LEAF = 2
_PARAMETER = 3
_FROZEN_PARAMETER = 4


def _check(condition, message):
    if not condition:
        raise RuntimeError(message)


def _sizes(arguments):
    """The ints in `f(2, 3)`, `f((2, 3))` or `f([2, 3])`."""
    if len(arguments) == 1:
        only = arguments[0]
        if isinstance(only, (tuple, list)):
            return tuple(only)
    return arguments


def _ints(value, count=1):
    """An int stands for `count` of itself."""
    return (value,) * count if isinstance(value, int) else tuple(value)


def _product(sizes):
    count = 1
    for size in sizes:
        count *= size
    return count


def _wrap(dim, input): return _ops.tensor.wrap_dim(dim, _ops.tensor.rank(input))


def _along(vector, dim, rank):
    """A view of a vector that broadcasts along one dimension of a tensor."""
    return vector.view((vector.size(0),) + (1,) * (rank - 1 - _ops.tensor.wrap_dim(dim, rank)))


def _iota(count, beside): return _ops.tensor.iota(count, _ops.tensor.device(beside))
def _positions(input, dim): return _along(_iota(input.size(dim), input), dim, input.dim())


def _as(input, dtype):
    if dtype is None or dtype is _ops.tensor.dtype(input):
        return input
    return _ops.tensor.convert(input, dtype, _ops.tensor.sizes(input), _ops.tensor.strides(input))


def _operand(value, beside):
    """The primitives take no Python complex, so one becomes a tensor that promotes as the number would."""
    if not isinstance(value, complex):
        return value
    other = beside.dtype if isinstance(beside, Tensor) else _ops.mode.default_float()
    return _ops.tensor.from_nested(value, complex128 if other is float64 or other is complex128 else complex64)


def _common_type(a, b):
    left, right = _operand(a, b), _operand(b, a)
    return _ops.tensor.common_type(_typical(left), _typical(right))


def _typical(value):
    """Only a number's class matters to promotion, and leaving its value out lets that vary in compiled code."""
    return (
        value
        if isinstance(value, Tensor)
        else False
        if isinstance(value, bool)
        else 0
        if isinstance(value, int)
        else 0.0
    )


def _element(value, dtype):
    """A number, or a tensor of one, as an element of this dtype. Raises if it does not fit."""
    if isinstance(value, complex):
        _check(dtype.is_complex or value.imag == 0, "value cannot be converted to a real type without overflow")
        return _as(_ops.tensor.from_nested(value, complex128), dtype)
    return _ops.tensor.convert(value, dtype, (), None)


def _is_inexact(input): return input.dtype.is_floating_point or input.dtype.is_complex
def _wide(dtype): return float32 if dtype is float16 or dtype is bfloat16 else dtype


def _widened(input):
    """A composite computes 16-bit floats in float32, and rounds once."""
    return _as(input, _wide(input.dtype))


def _narrowed(result, input):
    return _as(result, input.dtype) if result.dtype is float32 and input.dtype.is_floating_point else result


def _floating(input, name):
    if not input.dtype.is_floating_point:
        raise NotImplementedError(f"{name} is not implemented for {input.dtype}")
    return _widened(input)


def _inexact(input, name):
    if not _is_inexact(input):
        raise RuntimeError(f"{name}(): the input must have a floating point or complex dtype, not {input.dtype}")
    return _widened(input)


def _floated(input):
    """For an operator that makes floats of integers."""
    return _widened(input) if _is_inexact(input) else _as(input, _ops.mode.default_float())


def _is_recorded(input): return _ops.mode.records() and input.requires_grad


def _is_any_recorded(*inputs):
    return _ops.mode.records() and any([each is not None and each.requires_grad for each in inputs])


def _with_rule(rule, result, *operands):
    """Gives a new tensor the derivative `of_RULE` in `autograd._rules`, in place of those of its parts."""
    _ops.tape.derive(rule, result, *operands)
    return result


def _constant_in(result, *inputs):
    """For a result that does not change with these, whose gradients are then zeros and not missing."""
    tied = result
    for input in inputs:
        if isinstance(input, Tensor) and _is_recorded(input) and _is_inexact(result):
            tied = _ops.tensor.where(_ops.tensor.from_nested(True, None), tied, _as(input.real.sum(), result.dtype))
    return tied


def _clear_gradient(parameter: Tensor, set_to_none):
    gradient = parameter.grad
    if gradient is not None:
        parameter.grad = None if set_to_none else gradient.detach_().zero_()
