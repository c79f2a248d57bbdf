"""Arithmetic and comparisons, on tensors, numbers and containers."""
import math
import operator

import torch
from torch import Tensor

from ..._forms import _store as _finish_
from ._strings import _bytes, _text


def _is_one(alpha): return isinstance(alpha, int) and alpha == 1


def _wrapping(operation, a: int, b: int):
    """An int wraps, as a tensor's element does."""
    try:
        return operation(a, b)
    except OverflowError:
        return int(operation(torch.full((), a), b))


def aten_add(a, b, alpha=None):
    if isinstance(a, int) and isinstance(b, int):
        return _wrapping(operator.add, a, b)
    if isinstance(a, str):
        return _text(_bytes(a + b))
    return a + b if alpha is None or _is_one(alpha) else torch.add(a, b, alpha=alpha)


def aten_sub(a, b, alpha=None):
    if isinstance(a, int) and isinstance(b, int):
        return _wrapping(operator.sub, a, b)
    return a - b if alpha is None or _is_one(alpha) else torch.sub(a, b, alpha=alpha)


def aten_add_(a, b, alpha=None):
    if alpha is not None and not _is_one(alpha):
        return a.add_(b, alpha=alpha)
    a += b
    return a


def aten_sub_(a: Tensor, b, alpha=None): return a.sub_(b, alpha=None if _is_one(alpha) else alpha)
def aten_rsub(a: Tensor, b, alpha=None): return torch.rsub(a, b, alpha=None if _is_one(alpha) else alpha)
def aten_mul(a, b): return _wrapping(operator.mul, a, b) if isinstance(a, int) and isinstance(b, int) else a * b
def aten_neg(a): return -a
def aten_abs(a): return abs(a)
def aten_divmod(a, b): return divmod(a, b)
def aten_floordiv(a, b): return a // b if isinstance(a, int) and isinstance(b, int) else _floor(_quotient(a, b))
def prim_truncating_div(a: int, b: int): return a // b if (a < 0) == (b < 0) else -(-a // b)
def _floor(x): return float(math.floor(x)) if abs(x) < 2.0 ** 53 else x


def aten_remainder(a, b):
    is_float = isinstance(a, float) and isinstance(b, (int, float)) or isinstance(a, int) and isinstance(b, float)
    return math.nan if is_float and b == 0 else a % b


def aten_mul_(a, b):
    a *= b
    return a


def _quotient(a, b): return a / b if b != 0 else a * math.copysign(math.inf, b)


def aten_div(a, b, *, rounding_mode: str | None = None, out: Tensor | None = None):
    if isinstance(a, Tensor):
        return torch.div(a, b, rounding_mode=rounding_mode, out=out)
    return a / b if isinstance(b, (Tensor, complex)) else _quotient(a, b)


def aten_pow(a, b):
    if isinstance(a, (Tensor, complex)) or isinstance(b, (Tensor, complex)):
        return a ** b
    try:
        return math.pow(a, b)
    except (ValueError, OverflowError):
        return torch.tensor(a, dtype=torch.float64).pow(b).item()


def _equal(a, b):
    if isinstance(a, list) and len(a) > 0 and isinstance(a[0], Tensor):
        return len(a) == len(b) and all([bool(a[at] == b[at]) for at in range(len(a))])
    return a == b


def aten_eq(a, b): return _equal(a, b)
def aten_ne(a, b): return not _equal(a, b) if isinstance(a, list) else a != b
def aten_lt(a, b): return a < b
def aten_le(a, b): return a <= b
def aten_gt(a, b): return a > b
def aten_ge(a, b): return a >= b
def aten___and__(a, b): return a & b
def aten___or__(a, b): return a | b
def aten___xor__(a, b): return a ^ b
def aten___lshift__(a, b): return _wrapping(operator.lshift, a, b) if isinstance(a, int) else a << b
def aten___rshift__(a, b): return a >> b
def aten___iand__(a: Tensor, b): return a.bitwise_and_(b)
def aten___ior__(a: Tensor, b): return a.bitwise_or_(b)
def aten___ixor__(a: Tensor, b): return a.bitwise_xor_(b)
def aten___ilshift__(a: Tensor, b): return a.bitwise_left_shift_(b)
def aten___irshift__(a: Tensor, b): return a.bitwise_right_shift_(b)


aten_subtract = aten_sub
aten_subtract_ = aten_sub_
prim_abs = aten_abs
