"""Convolutions, and cutting images into windows."""
from ..._dtypes import float32 as _float32
from ..._support import Ints, _as, _check, _iota, _widened
from ..._tensor import Tensor
from ._padding import _pad_constant
from ._windows import _batched, _check_sliding, _each, _padded, _windows


def _by_products(x, weight, bias, stride, padding, dilation, groups):
    """For the dtypes that the primitive lacks."""
    kernel, rank = weight.shape[2:], weight.dim() - 2
    _check_sliding(kernel, stride, padding, dilation)
    _check(groups > 0 and weight.size(0) % groups == 0 and x.size(1) == weight.size(1) * groups,
           "the channels of the input and of the weight do not suit the number of groups")
    windows = _windows(_padded(x, padding), kernel, stride, dilation)
    places = windows.shape[2:rank + 2]
    rows = windows.unflatten(1, (groups, weight.size(1))).movedim(2, rank + 2).flatten(rank + 2).flatten(2, rank + 1)
    product = rows @ weight.flatten(1).unflatten(0, (groups, weight.size(0) // groups)).mT
    return _with_bias(product.mT.reshape((x.size(0), weight.size(0)) + places).contiguous(), bias)


def _with_bias(result, bias):
    if bias is None:
        return result
    _check(bias.shape == (result.size(1),), "the bias must have one element for each output channel")
    return result + bias.view((-1,) + (1,) * (result.dim() - 2))


def _convolve(x, weight, bias, stride, padding, dilation, groups):
    if x.is_cuda and x.is_floating_point():  # The bias is better fused with what follows.
        return _with_bias(_ops.tensor.convolve(x, weight, None, stride, padding, dilation, groups), bias)
    if x.dtype is _float32:
        return _ops.tensor.convolve(x, weight, bias, stride, padding, dilation, groups)
    return _by_products(x, weight, bias, stride, padding, dilation, groups)


def _operands(input, weight, bias, rank):
    _check(weight.dim() == rank + 2, "the weight has the wrong number of dimensions for this convolution")
    if weight.dtype is not input.dtype or bias is not None and bias.dtype is not input.dtype:
        raise RuntimeError(f"the weight and the bias must have the input's dtype, which is {input.dtype}")
    if input.is_cuda:
        return _batched(input, rank, "a convolution"), weight, bias
    return _widened(_batched(input, rank, "a convolution")), _widened(weight), None if bias is None else _widened(bias)


def _like_input(result, input):
    return _as(result if result.dim() == input.dim() else result.select(0, 0), input.dtype)


def _convolution(input, weight, bias, stride, padding, dilation, groups, rank):
    x, w, b = _operands(input, weight, bias, rank)
    steps, gaps = _each(stride, rank, "stride"), _each(dilation, rank, "dilation")
    if not isinstance(padding, str):
        return _like_input(_convolve(x, w, b, steps, _each(padding, rank, "padding"), gaps, groups), input)
    _check(padding == "valid" or padding == "same", "the padding must be 'valid', 'same' or numbers")
    _check(padding == "valid" or max(steps) == 1, "padding='same' is not supported for strided convolutions")
    totals = [(w.size(index + 2) - 1) * gaps[index] if padding == "same" else 0 for index in range(rank)]
    for index in range(rank):
        x = _pad_constant(x, index + 2, 0, totals[index] % 2, 0)
    return _like_input(_convolve(x, w, b, steps, tuple([total // 2 for total in totals]), gaps, groups), input)


def _phases(weight, dim, stride, dilation):
    """Splits a dimension into the taps, last first, and the phase of the output that each serves."""
    if dilation > 1:
        spread = _pad_constant(weight.unsqueeze(dim + 1), dim + 1, 0, dilation - 1, 0).flatten(dim, dim + 1)
        weight = spread.narrow(dim, 0, spread.size(dim) - dilation + 1)
    return _pad_constant(weight, dim, 0, -weight.size(dim) % stride, 0).unflatten(dim, (-1, stride)).flip(dim)


def _transposed(input, weight, bias, stride, padding, output_padding, groups, dilation, rank):
    """An ordinary convolution computes each phase of the output as channels of its own, which are then interleaved."""
    x, w, b = _operands(input, weight, bias, rank)
    steps, cuts, gaps = (
        _each(stride, rank, "stride"),
        _each(padding, rank, "padding"),
        _each(dilation, rank, "dilation"),
    )
    extras, kernel = _each(output_padding, rank, "output_padding"), w.shape[2:]
    _check_sliding(kernel, steps, cuts + extras, gaps)
    _check(groups > 0 and w.size(0) == x.size(1) and w.size(0) % groups == 0,
           "the channels of the input and of the weight do not suit the number of groups")
    w = w.unflatten(0, (groups, -1)).transpose(1, 2).flatten(0, 1)
    for index in range(rank):
        w = _phases(w, 2 * index + 2, steps[index], gaps[index])
    w = w.permute((0,) + tuple(range(3, 2 * rank + 2, 2)) + (1,) + tuple(range(2, 2 * rank + 2, 2))).flatten(0, rank)
    ones = (1,) * rank
    phases = _convolve(x, w, None, ones, tuple([taps - 1 for taps in w.shape[2:]]), ones, groups)
    order = [dim for index in range(rank) for dim in (rank + 2 + index, 2 + index)]
    result = phases.unflatten(1, (weight.size(1) * groups,) + steps).permute([0, 1] + order)
    for index in range(rank):
        _check(
            extras[index] < max(steps[index], gaps[index]),
            "output padding must be smaller than either stride or dilation",
        )
        length = (
            (x.size(index + 2) - 1) * steps[index] + (kernel[index] - 1) * gaps[index] + 1 + extras[index] - cuts[index]
        )
        _check(length > cuts[index], "the output of the transposed convolution would be empty")
        result = result.flatten(index + 2, index + 3)
        result = _pad_constant(result, index + 2, -cuts[index], length - result.size(index + 2), 0)
    return _like_input(_with_bias(result, b).contiguous(), input)


def conv1d(
    input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Ints = 1, padding: Ints | str = 0,
    dilation: Ints = 1, groups: int = 1,
):
    return _convolution(input, weight, bias, stride, padding, dilation, groups, 1)


def conv2d(
    input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Ints = 1, padding: Ints | str = 0,
    dilation: Ints = 1, groups: int = 1,
):
    return _convolution(input, weight, bias, stride, padding, dilation, groups, 2)


def conv3d(
    input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Ints = 1, padding: Ints | str = 0,
    dilation: Ints = 1, groups: int = 1,
):
    return _convolution(input, weight, bias, stride, padding, dilation, groups, 3)


def conv_transpose1d(
    input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Ints = 1, padding: Ints = 0,
    output_padding: Ints = 0, groups: int = 1, dilation: Ints = 1,
):
    return _transposed(input, weight, bias, stride, padding, output_padding, groups, dilation, 1)


def conv_transpose2d(
    input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Ints = 1, padding: Ints = 0,
    output_padding: Ints = 0, groups: int = 1, dilation: Ints = 1,
):
    return _transposed(input, weight, bias, stride, padding, output_padding, groups, dilation, 2)


def conv_transpose3d(
    input: Tensor, weight: Tensor, bias: Tensor | None = None, stride: Ints = 1, padding: Ints = 0,
    output_padding: Ints = 0, groups: int = 1, dilation: Ints = 1,
):
    return _transposed(input, weight, bias, stride, padding, output_padding, groups, dilation, 3)


def unfold(input: Tensor, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1):
    kernel, gaps = _each(kernel_size, 2, "kernel_size"), _each(dilation, 2, "dilation")
    margins, steps = _each(padding, 2, "padding"), _each(stride, 2, "stride")
    _check_sliding(kernel, steps, margins, gaps)
    windows = _windows(_padded(_batched(input, 2, "unfold"), margins), kernel, steps, gaps)
    columns = windows.permute(0, 1, 4, 5, 2, 3)
    result = _ops.tensor.convert(columns, input.dtype, columns.shape, None).flatten(4).flatten(1, 3)
    return result if input.dim() == 4 else result.select(0, 0)


def fold(
    input: Tensor, output_size: Ints, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1,
):
    columns, (height, width) = _batched(input, 1, "fold"), _each(output_size, 2, "output_size")
    # Each element goes back to where `unfold` would take it from, and those of the padding to a spare first place.
    places = unfold(_iota(height * width, input).view(1, height, width) + 1, kernel_size, dilation, padding, stride)
    _check(
        columns.size(1) % places.size(0) == 0 and columns.size(2) == places.size(1),
        "fold: the input's size does not suit the windows",
    )
    values = columns.unflatten(1, (-1, places.size(0))).flatten(2)
    sums = values.new_zeros(values.shape[:2] + (height * width + 1,)).index_add(2, places.view(-1), values)
    return sums[..., 1:].reshape(input.shape[:-2] + (values.size(1), height, width)).contiguous()
