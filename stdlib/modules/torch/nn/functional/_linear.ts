"""Affine and bilinear maps."""
from ..._support import _check, _narrowed, _widened
from ..._tensor import Tensor


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None):
    if bias is None:
        return input @ weight.t()
    _check(input.dtype is weight.dtype, "linear: the input and the weight must have the same dtype")
    if input.is_cuda:  # Tensor cores take 16-bit floats as they are.
        return input @ weight.t() + bias
    return _narrowed(_widened(input) @ _widened(weight).t() + bias, input)


def bilinear(input1: Tensor, input2: Tensor, weight: Tensor, bias: Tensor | None = None):
    _check(weight.dim() == 3, "bilinear: the weight must have 3 dimensions")
    _check(input1.shape[:-1] == input2.shape[:-1], "bilinear: the inputs' batch dimensions do not match")
    _check(input1.size(-1) == weight.size(1) and input2.size(-1) == weight.size(2),
           "bilinear: the inputs' sizes do not match the weight's")
    _check(input1.dtype is weight.dtype and input2.dtype is weight.dtype, "bilinear: the dtypes must be the same")
    _check(bias is None or bias.shape == weight.shape[:1], "bilinear: the bias's size does not match the weight's")
    partial = (_widened(input2) @ _widened(weight).flatten(0, 1).t()).unflatten(-1, weight.shape[:2])
    result = (partial @ _widened(input1).unsqueeze(-1)).select(-1, 0)
    return _narrowed(result if bias is None else result + bias, input1)
