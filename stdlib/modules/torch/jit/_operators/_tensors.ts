"""Operators on tensors that are methods in Python, or that take or give something else there."""
import torch
from torch import Tensor

from ..._sorting import _runs
from .._runtime import dtype as _dtype, memory_format as _memory_format
from .._types import _number_of
from ._transformers import _padded

_CDIST_MODES = ("use_mm_for_euclid_dist_if_necessary", "use_mm_for_euclid_dist", "donot_use_mm_for_euclid_dist")


def aten_dim(x): return _padded(x).dim()
def aten_size(x: Tensor, dim: int | None = None): return list(x.shape) if dim is None else x.size(dim)
def aten_stride(x: Tensor, dim: int | None = None): return list(x.stride()) if dim is None else x.stride(dim)
def aten_storage_offset(x: Tensor): return x.storage_offset()
def aten_element_size(x: Tensor): return x.element_size()
def aten_get_device(x: Tensor): return x.get_device()
def aten_is_leaf(x: Tensor): return x.is_leaf
def aten_is_pinned(x: Tensor, device=None): return False
def aten_is_contiguous(x: Tensor, order: int | None = None): return x.is_contiguous(_memory_format(order))
def aten_item(x: Tensor): return x.item()
def aten_cpu(x: Tensor): return x.cpu()
def aten_cuda(x: Tensor): return x.cuda()
def aten_pin_memory(x: Tensor, device=None): return x
def aten_alias(x: Tensor): return x.view(x.shape)
def aten_lift_fresh(x: Tensor): return x
def aten_retain_grad(x: Tensor): x.retain_grad()
def aten_retains_grad(x: Tensor): return x.retains_grad
def aten_detach_(x: Tensor): return x.detach_()
def aten_requires_grad_(x: Tensor, requires_grad: bool = True): return x.requires_grad_(requires_grad)
def aten_contiguous(x: Tensor, *, memory_format=None): return x.contiguous(memory_format)
def aten_type_as(x: Tensor, other: Tensor): return x.type_as(other)
def aten_view(x: Tensor, size: list | int): return x.view(dtype=_dtype(size)) if isinstance(size, int) else x.view(size)
def aten_view_as(x: Tensor, other: Tensor): return x.view_as(other)
def aten_reshape_as(x: Tensor, other: Tensor): return x.reshape_as(other)
def aten_expand(x: Tensor, size: list, *, implicit: bool = False): return x.expand(size)
def aten_expand_as(x: Tensor, other: Tensor): return x.expand_as(other)
def aten_repeat(x: Tensor, counts: list): return x.repeat(counts)
def aten_unfold(x: Tensor, dim: int, size: int, step: int): return x.unfold(dim, size, step)
def aten_numpy_T(x: Tensor): return x.T
def aten_mT(x: Tensor): return x.mT
def aten_mH(x: Tensor): return x.mH
def aten_matrix_H(x: Tensor): return x.H
def aten_copy_(x: Tensor, source, non_blocking: bool = False): return x.copy_(source)
def aten_fill_(x: Tensor, value): return x.fill_(value)


def aten_fill_diagonal_(x: Tensor, value, wrap: bool = False):
    return _square_or_unwrapped(x, wrap).fill_diagonal_(value)


def aten_resize_(x: Tensor, size: list, *, memory_format=None): return x.resize_(size, memory_format=memory_format)


def aten_resize_as_(x: Tensor, other: Tensor, *, memory_format=None):
    return x.resize_(other.shape, memory_format=memory_format)


def aten_set_(x: Tensor, source: Tensor): return x.set_(source)
def aten_new_zeros(x: Tensor, size: list, **options): return x.new_zeros(size, **options)
def aten_new_ones(x: Tensor, size: list, **options): return x.new_ones(size, **options)
def aten_new_full(x: Tensor, size: list, value, **options): return x.new_full(size, value, **options)
def aten_narrow_copy(x: Tensor, dim: int, start: int, length: int): return x.narrow(dim, start, length).clone()
def aten__shape_as_tensor(x: Tensor): return torch._shape_as_tensor(x)
def aten__dim_arange(x: Tensor, dim: int): return torch.arange(x.size(dim), device=x.device)
def aten__standard_gamma(x: Tensor, generator=None): return torch._standard_gamma(x)
def aten_chunk(x: Tensor, chunks: int, dim: int = 0): return list(x.chunk(chunks, dim))
def aten_split_with_sizes(x: Tensor, sizes: list, dim: int = 0): return list(x.split(sizes, dim))
def aten_unsafe_split(x: Tensor, size: int, dim: int = 0): return list(x.split(size, dim))
def aten_tensor_split(x: Tensor, where, dim: int = 0): return list(x.tensor_split(where, dim))
def aten_hsplit(x: Tensor, where): return list(x.hsplit(where))
def aten_vsplit(x: Tensor, where): return list(x.vsplit(where))
def aten_dsplit(x: Tensor, where): return list(x.dsplit(where))
def aten_unbind(x: Tensor, dim: int = 0): return list(x.unbind(dim))
def aten_nonzero_numpy(x: Tensor): return list(x.nonzero(as_tuple=True))
def aten_where(test: Tensor, a=None, b=None): return aten_nonzero_numpy(test) if a is None else torch.where(test, a, b)
def aten_meshgrid(tensors: list, *, indexing: str = "ij"): return list(torch.meshgrid(tensors, indexing=indexing))
def aten_broadcast_tensors(tensors: list): return list(torch.broadcast_tensors(*tensors))
def aten_cartesian_prod(tensors: list): return torch.cartesian_prod(*tensors)
def aten_block_diag(tensors: list): return torch.block_diag(*tensors)
def aten_gradient(x: Tensor, **options): return list(torch.gradient(x, **options))
def aten_atleast_1d(x): return _each_of(x, torch.atleast_1d)
def aten_atleast_2d(x): return _each_of(x, torch.atleast_2d)
def aten_atleast_3d(x): return _each_of(x, torch.atleast_3d)
def aten_einsum(equation: str, tensors: list, *, path=None): return torch.einsum(equation, tensors)
def aten_tensordot(a: Tensor, b: Tensor, a_dims: list, b_dims: list): return torch.tensordot(a, b, (a_dims, b_dims))


def aten_cdist(a: Tensor, b: Tensor, p: float = 2.0, mode: int | None = None):
    return torch.cdist(a, b, p, _CDIST_MODES[mode or 0])


def aten_softmax(x: Tensor, dim: int, dtype: int | None = None): return x.softmax(dim, _dtype(dtype))
def aten_log_softmax(x: Tensor, dim: int, dtype: int | None = None): return x.log_softmax(dim, _dtype(dtype))
def aten_special_softmax(x: Tensor, dim: int, dtype: int | None = None): return x.softmax(dim, _dtype(dtype))
def aten_frobenius_norm(x: Tensor, dim: list | None = None, keepdim: bool = False): return x.norm(2, dim, keepdim)
def aten_result_type(a, b): return _number_of(torch.result_type(a, b))
def aten_promote_types(a: int, b: int): return _number_of(torch.promote_types(_dtype(a), _dtype(b)))
def aten_can_cast(a: int, b: int): return torch.can_cast(_dtype(a), _dtype(b))
def aten_real(x): return x.real
def aten_imag(x): return x.imag
def _each_of(x, function): return function(x) if isinstance(x, Tensor) else [function(each) for each in x]


def _square_or_unwrapped(x, wraps):
    if wraps and x.size(0) > x.size(1):
        raise NotImplementedError("Taper lacks fill_diagonal_ with wrap=True")
    return x


def aten_nuclear_norm(x: Tensor, dim: list | bool = False, keepdim: bool = False):
    return x.norm("nuc", None, dim) if isinstance(dim, bool) else x.norm("nuc", dim, keepdim)


def aten__index_put_impl_(x: Tensor, indices: list, values: Tensor, accumulate: bool = False, unsafe: bool = False):
    return x.index_put_(indices, values, accumulate)


def _distinct(x, dim, sorts, gives_inverse, gives_counts):
    """What is not asked for is empty, except along a dimension."""
    values, inverse, counts = _runs(x, dim, sorts)
    nothing = counts.new_zeros(0)
    if dim is not None:
        return values, inverse, counts
    return values, inverse if gives_inverse else nothing, counts if gives_counts else nothing


def aten__unique(x: Tensor, sorts: bool = True, inverse: bool = False):
    return _distinct(x, None, True, inverse, False)[:2]


def aten__unique2(x: Tensor, sorts: bool = True, inverse: bool = False, counts: bool = False):
    return _distinct(x, None, True, inverse, counts)


def aten_unique_dim(x: Tensor, dim: int, sorts: bool = True, inverse: bool = False, counts: bool = False):
    return _distinct(x, dim, True, inverse, counts)


def aten_unique_consecutive(x: Tensor, inverse: bool = False, counts: bool = False, dim: int | None = None):
    return _distinct(x, dim, False, inverse, counts)


def aten_stft(x: Tensor, size: int, hop=None, length=None, window=None, flag: bool = False, next=None, *rest):
    """The overload that pads has the mode of its padding where the other has `onesided`."""
    if isinstance(next, str):
        return x.stft(size, hop, length, window, flag, next, *rest)
    return x.stft(size, hop, length, window, False, "reflect", flag, next, *rest)


def aten_to(
    x: Tensor, first=None, second=None, third=None, fourth=None, fifth=None, *, dtype=None, layout=None, device=None,
    non_blocking: bool = False, copy: bool = False, memory_format=None,
):
    """A device, a dtype, both or neither may come before `non_blocking`, `copy` and the memory format."""
    if isinstance(first, bool):
        return x.to(None, None, False, bool(second))
    if isinstance(first, (int, Tensor)):
        wanted = first.dtype if isinstance(first, Tensor) else _dtype(first)
        place = first.device if isinstance(first, Tensor) else None
        return x.to(place, wanted, False, bool(third), memory_format=_memory_format(fourth))
    if isinstance(second, bool):
        return x.to(None, None, False, bool(third))
    order = memory_format if fifth is None else _memory_format(fifth)
    kind = dtype if second is None else _dtype(second)
    return x.to(device if first is None else first, kind, False, copy or bool(fourth), memory_format=order)


aten_new_empty = aten_new_zeros
aten_unsafe_chunk = aten_chunk
aten_unsafe_split_with_sizes = aten_split_with_sizes


def aten_backward(tensors, gradients=None, retain_graph: bool | None = None, create_graph: bool = False):
    torch.autograd.backward(tensors, gradients, retain_graph, create_graph)


def aten_grad(
    outputs: list, inputs: list, grad_outputs: list | None = None, retain_graph: bool | None = None,
    create_graph: bool = False, allow_unused: bool = False,
):
    return list(torch.autograd.grad(outputs, inputs, grad_outputs, retain_graph, create_graph, True, allow_unused))
