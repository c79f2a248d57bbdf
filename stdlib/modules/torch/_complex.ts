"""Complex tensors and their parts. Each function is also a method of Tensor, where `real` and `imag` are properties."""
from ._dtypes import float32, float64
from ._forms import _store as _finish_, _store_exactly, _update as _update_
from ._support import _check, _floated, _narrowed
from ._tensor import Tensor

_in_place_ = ("conj_physical",)


def is_complex(input: Tensor): return input.dtype.is_complex
def is_conj(input: Tensor): return False
def resolve_conj(input: Tensor): return input
def resolve_neg(input: Tensor): return input
def real(input: Tensor): return view_as_real(input).select(-1, 0) if input.is_complex() else input
def conj(input: Tensor): return complex(input.real, -input.imag) if input.is_complex() else input
def conj_physical(input: Tensor): return conj(input)
def adjoint(input: Tensor): return input.transpose(-2, -1).conj()
def polar(abs: Tensor, angle: Tensor): return complex(abs * angle.cos(), _same_type(angle, abs).sin() * abs)


def imag(input: Tensor):
    _check(input.is_complex(), "imag is not implemented for tensors with non-complex dtypes.")
    return view_as_real(input).select(-1, 1)


def view_as_real(input: Tensor):
    _check(input.is_complex(), "view_as_real is only supported for complex tensors")
    return _ops.tensor.reinterpret(input.unsqueeze(-1), input.dtype.to_real())


def view_as_complex(input: Tensor):
    _check(
        input.dtype is float32 or input.dtype is float64,
        "view_as_complex is only supported for float and double tensors",
    )
    _check(input.dim() > 0 and input.size(-1) == 2, "Tensor must have a last dimension of size 2")
    return _ops.tensor.reinterpret(input, input.dtype.to_complex()).select(-1, 0)


def _same_type(part, other):
    _check(part.dtype is other.dtype, "Expected both parts of a complex tensor to have the same dtype")
    return part


def complex(real: Tensor, imag: Tensor, *, out: Tensor | None = None):
    sizes = _ops.tensor.broadcast(real.shape, _same_type(imag, real).shape)
    pairs = _ops.tensor.cat(-1, real.expand(sizes).unsqueeze(-1), imag.expand(sizes).unsqueeze(-1))
    return _store_exactly(view_as_complex(pairs), out)


def angle(input: Tensor):
    if input.is_complex():
        return input.imag.atan2(input.real)
    x = _floated(input)
    return _narrowed(x.masked_fill(x >= 0, 0).masked_fill(x < 0, 3.141592653589793), input)
