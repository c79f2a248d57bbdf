"""The Tensor class: its properties, Python's operators, and the methods that are not also functions of `torch`."""
from . import _dtypes, _linear, _pointwise, _reductions, _views
from ._dtypes import dtype
from ._indexing import _locate
from ._size import Size
from ._support import _sizes


def _update(target, result):
    if result.shape != target.shape:
        raise RuntimeError(f"shape {list(target.shape)} doesn't match the broadcast shape {list(result.shape)}")
    loses_fraction = result.is_floating_point() and not target.is_floating_point()
    if loses_fraction or (target.dtype is _dtypes.bool and result.dtype is not _dtypes.bool):
        raise RuntimeError(f"result type {result.dtype} can't be cast to the desired output type {target.dtype}")
    return target.copy_(result)


class Tensor:
    _method_modules_ = (_pointwise, _reductions, _views, _linear)

    @property
    def shape(self): return _ops.static.derive(Size, _ops.tensor.sizes(self))

    @property
    def dtype(self): return _ops.tensor.dtype(self)

    @property
    def ndim(self): return _ops.tensor.rank(self)

    @property
    def T(self): return self.permute(tuple(range(self.dim() - 1, -1, -1)))

    @property
    def mT(self): return self.transpose(-2, -1)

    def dim(self): return _ops.tensor.rank(self)
    def size(self, dim: int | None = None): return self.shape if dim is None else _ops.tensor.size(self, dim)
    def stride(self, dim: int | None = None): return _ops.tensor.strides(self) if dim is None else self.stride()[dim]
    def is_contiguous(self): return _ops.tensor.is_contiguous(self)
    def element_size(self): return self.dtype.itemsize
    def item(self): return _ops.tensor.item(self)
    def tolist(self): return _ops.tensor.to_nested(self)
    def cpu(self): return self

    def to(self, dtype: dtype | Tensor, *, copy: bool = False):
        wanted = dtype.dtype if isinstance(dtype, Tensor) else dtype
        if wanted is self.dtype and not copy:
            return self
        return _ops.tensor.convert(self, wanted, self.shape, self.stride())

    def contiguous(self):
        return self if self.is_contiguous() else _ops.tensor.convert(self, self.dtype, self.shape, None)

    def type_as(self, other: Tensor): return self.to(other)
    def bool(self): return self.to(_dtypes.bool)
    def byte(self): return self.to(_dtypes.uint8)
    def char(self): return self.to(_dtypes.int8)
    def short(self): return self.to(_dtypes.int16)
    def int(self): return self.to(_dtypes.int32)
    def long(self): return self.to(_dtypes.int64)
    def half(self): return self.to(_dtypes.float16)
    def bfloat16(self): return self.to(_dtypes.bfloat16)
    def float(self): return self.to(_dtypes.float32)
    def double(self): return self.to(_dtypes.float64)

    def view(self, *shape):
        result = _ops.tensor.try_view(self, _sizes(shape))
        if result is None:
            raise RuntimeError("view size is not compatible with the tensor's size and stride; use reshape() instead")
        return result

    def repeat(self, *repeats):
        counts = _sizes(repeats)
        if len(counts) < self.dim():
            raise RuntimeError("repeat() needs a count for each dimension of the tensor")
        sizes = (1,) * (len(counts) - self.dim()) + self.shape
        single = [size for index in range(len(counts)) for size in (1, sizes[index])]
        repeated = [size for index in range(len(counts)) for size in (counts[index], sizes[index])]
        tiles = _ops.tensor.convert(self.reshape(single), self.dtype, tuple(repeated), None)
        return tiles.view([counts[index] * sizes[index] for index in range(len(counts))])

    def expand(self, *size): return _ops.tensor.expand(self, _sizes(size))
    def unfold(self, dimension: int, size: int, step: int): return _ops.tensor.unfold(self, dimension, size, step)
    def view_as(self, other: Tensor): return self.view(other.shape)
    def expand_as(self, other: Tensor): return self.expand(other.shape)
    def reshape_as(self, other: Tensor): return self.reshape(other.shape)
    def where(self, condition: Tensor, other: Tensor | int | float): return _ops.tensor.where(condition, self, other)
    def new_zeros(self, *size, dtype: dtype | None = None): return self.new_full(_sizes(size), 0, dtype=dtype)
    def new_ones(self, *size, dtype: dtype | None = None): return self.new_full(_sizes(size), 1, dtype=dtype)

    def new_full(self, size: tuple | list, fill_value: int | float, *, dtype: dtype | None = None):
        return _ops.tensor.convert(fill_value, dtype or self.dtype, tuple(size), None)

    def copy_(self, other: Tensor | int | float):
        _ops.tensor.assign(self, other)
        return self

    def fill_(self, value: Tensor | int | float): return self.copy_(value)
    def zero_(self): return self.copy_(0)
    def add_(self, other: Tensor | int | float, *, alpha=None): return _update(self, self.add(other, alpha=alpha))
    def sub_(self, other: Tensor | int | float, *, alpha=None): return _update(self, self.sub(other, alpha=alpha))
    def mul_(self, other: Tensor | int | float): return _update(self, self * other)
    def div_(self, other: Tensor | int | float): return _update(self, self / other)
    def pow_(self, exponent: Tensor | int | float): return _update(self, self ** exponent)
    def clamp_(self, min=None, max=None): return _update(self, self.clamp(min, max))
    def masked_fill_(self, mask: Tensor, value): return _update(self, self.masked_fill(mask, value))
    def neg_(self): return _update(self, self.neg())
    def abs_(self): return _update(self, self.abs())
    def exp_(self): return _update(self, self.exp())
    def log_(self): return _update(self, self.log())
    def sqrt_(self): return _update(self, self.sqrt())
    def sigmoid_(self): return _update(self, self.sigmoid())
    def tanh_(self): return _update(self, self.tanh())
    def relu_(self): return _update(self, self.relu())

    def __add__(self, other: Tensor | int | float): return _ops.tensor.add(self, other)
    def __radd__(self, other: int | float): return _ops.tensor.add(self, other)
    def __iadd__(self, other: Tensor | int | float): return _update(self, _ops.tensor.add(self, other))
    def __sub__(self, other: Tensor | int | float): return _ops.tensor.sub(self, other)
    def __rsub__(self, other: int | float): return _ops.tensor.sub(other, self)
    def __isub__(self, other: Tensor | int | float): return _update(self, _ops.tensor.sub(self, other))
    def __mul__(self, other: Tensor | int | float): return _ops.tensor.mul(self, other)
    def __rmul__(self, other: int | float): return _ops.tensor.mul(self, other)
    def __imul__(self, other: Tensor | int | float): return _update(self, _ops.tensor.mul(self, other))
    def __truediv__(self, other: Tensor | int | float): return _ops.tensor.div(self, other)
    def __rtruediv__(self, other: int | float): return self.reciprocal() * other
    def __itruediv__(self, other: Tensor | int | float): return _update(self, _ops.tensor.div(self, other))
    def __floordiv__(self, other: Tensor | int | float): return _ops.tensor.floor_divide(self, other)
    def __rfloordiv__(self, other: int | float): return _ops.tensor.floor_divide(other, self)
    def __ifloordiv__(self, other: Tensor | int | float): return _update(self, _ops.tensor.floor_divide(self, other))
    def __mod__(self, other: Tensor | int | float): return _ops.tensor.remainder(self, other)
    def __rmod__(self, other: int | float): return _ops.tensor.remainder(other, self)
    def __imod__(self, other: Tensor | int | float): return _update(self, _ops.tensor.remainder(self, other))
    def __and__(self, other: Tensor | int): return _ops.tensor.bitwise_and(self, other)
    def __rand__(self, other: int): return _ops.tensor.bitwise_and(other, self)
    def __iand__(self, other: Tensor | int): return _update(self, _ops.tensor.bitwise_and(self, other))
    def __or__(self, other: Tensor | int): return _ops.tensor.bitwise_or(self, other)
    def __ror__(self, other: int): return _ops.tensor.bitwise_or(other, self)
    def __ior__(self, other: Tensor | int): return _update(self, _ops.tensor.bitwise_or(self, other))
    def __xor__(self, other: Tensor | int): return _ops.tensor.bitwise_xor(self, other)
    def __rxor__(self, other: int): return _ops.tensor.bitwise_xor(other, self)
    def __ixor__(self, other: Tensor | int): return _update(self, _ops.tensor.bitwise_xor(self, other))
    def __lshift__(self, other: Tensor | int): return _ops.tensor.shift_left(self, other)
    def __rlshift__(self, other: int): return _ops.tensor.shift_left(other, self)
    def __ilshift__(self, other: Tensor | int): return _update(self, _ops.tensor.shift_left(self, other))
    def __rshift__(self, other: Tensor | int): return _ops.tensor.shift_right(self, other)
    def __rrshift__(self, other: int): return _ops.tensor.shift_right(other, self)
    def __irshift__(self, other: Tensor | int): return _update(self, _ops.tensor.shift_right(self, other))
    def __pow__(self, other: Tensor | int | float): return _pointwise.pow(self, other)
    def __rpow__(self, other: int | float): return _pointwise.pow(other, self)
    def __matmul__(self, other: Tensor): return self.matmul(other)
    def __eq__(self, other: Tensor | int | float): return self.eq(other)
    def __ne__(self, other: Tensor | int | float): return self.ne(other)
    def __lt__(self, other: Tensor | int | float): return self.lt(other)
    def __le__(self, other: Tensor | int | float): return self.le(other)
    def __gt__(self, other: Tensor | int | float): return self.gt(other)
    def __ge__(self, other: Tensor | int | float): return self.ge(other)
    def __neg__(self): return _ops.tensor.neg(self)
    def __abs__(self): return _ops.tensor.abs(self)
    def __pos__(self): return self
    def __invert__(self): return self.bitwise_not()
    def __int__(self): return int(self.item())
    def __float__(self): return float(self.item())
    def __getitem__(self, index): return _locate(self, index)
    def __contains__(self, value: Tensor | int | float): return bool((self == value).any())
    def __iter__(self): return iter(self.unbind())
    def _has(self, cursor): return cursor < len(self)
    def _item(self, cursor): return _ops.tensor.select(self, 0, cursor)
    def _after(self, cursor): return cursor + 1

    __ipow__ = pow_

    def __setitem__(self, index, value: Tensor | int | float):
        target = _locate(self, index)
        while isinstance(value, Tensor) and value.dim() > target.dim() and value.size(0) == 1:
            value = value[0]
        target.copy_(value)

    def __len__(self):
        if self.dim() == 0:
            raise TypeError("len() of a 0-d tensor")
        return self.size(0)

    def __bool__(self):
        if self.numel() != 1:
            raise RuntimeError(f"Boolean value of Tensor with {self.numel()} values is ambiguous")
        return bool(self.item())

    def __index__(self):
        if self.numel() != 1 or self.is_floating_point():
            raise TypeError("only integer tensors of a single element can be converted to an index")
        return int(self)
