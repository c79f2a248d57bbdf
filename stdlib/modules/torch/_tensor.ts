"""The Tensor class: its properties, Python's operators, and the methods that are not also functions of `torch`."""
from . import _devices, _dtypes
from ._arithmetic import pow, sub
from ._creation import _filled, tensor
from ._devices import _CPU, _GPU, _device_at, _order, _place_of, device, memory_format
from ._dtypes import dtype
from ._forms import _check_apart, _place as _finish_, _update
from ._indexing import _assign, _read
from ._size import Size
from ._support import (
    Number, _DERIVED, _FROZEN_PARAMETER, _LEAF, _PARAMETER, _UNTRACKED, _as, _check, _element, _is_inexact, _operand,
    _product, _sizes,
)
from ._typed import _class_name, _dtype_named, _make
from .autograd._node import Node
from .autograd._passes import backward as _backward
from .nn.modules._registry import RemovableHandle


def _as_complex(nested, depth):
    if depth == 0:
        return complex(nested[0], nested[1])
    return [_ops.static.forget(_as_complex(each, depth - 1)) for each in nested]


class Tensor:
    _method_modules_ = (
        "._views", "._arithmetic", "._reductions", "._elementary", "._comparisons", "._linear", "._scatter",
        "._rearranging", "._statistics", "._scans", "._sorting", "._complex", "._sampling", "._special", "._matrices",
        "._spectral",
    )

    @staticmethod
    def _create_(*arguments): return _make(arguments, _ops.mode.default_float())

    @property
    def shape(self): return _ops.static.derive(Size, _ops.tensor.sizes(self))

    @property
    def dtype(self): return _ops.tensor.dtype(self)

    @property
    def ndim(self): return _ops.tensor.rank(self)

    @property
    def device(self): return _device_at(_ops.tensor.device(self))

    @property
    def layout(self): return _devices.strided

    @property
    def is_cpu(self): return _ops.tensor.device(self) == _CPU

    @property
    def is_cuda(self): return _ops.tensor.device(self) == _GPU

    @property
    def is_sparse(self): return False

    is_meta = is_mps = is_nested = is_quantized = is_sparse

    @property
    def itemsize(self): return self.dtype.itemsize

    @property
    def nbytes(self): return self.numel() * self.itemsize

    @property
    def T(self): return self.permute(tuple(range(self.dim() - 1, -1, -1)))

    @property
    def mT(self):
        _check(self.dim() != 1, "tensor.mT is only supported on matrices or batches of matrices")
        return self.transpose(-2, -1) if self.dim() else self

    @property
    def H(self): return self.t().conj()

    @property
    def mH(self): return self.mT.conj()

    @property
    def real(self): return self.view_as_real().select(-1, 0) if self.dtype.is_complex else self

    @property
    def imag(self): return self.view_as_real().select(-1, 1)

    @property
    def data(self):
        alias = self.detach()
        if _ops.mode.keeps_tape():
            _ops.tape.hide_writes(alias)
        return alias

    @data.setter
    def data(self, value: Tensor): _ops.tensor.become(self, value)

    @property
    def requires_grad(self): return _UNTRACKED < _ops.tensor.tracking(self) < _FROZEN_PARAMETER

    @requires_grad.setter
    def requires_grad(self, value: bool):
        _check(self.is_leaf, "you can only change requires_grad flags of leaf variables.")
        self.requires_grad_(value)

    @property
    def grad(self): return _ops.static.doubt(_ops.tape.gradient(self))

    @grad.setter
    def grad(self, value: Tensor | None):
        if value is not None:
            _check(value is not self, "can't assign a tensor as its own grad")
            _check(
                value.shape == self.shape and value.dtype is self.dtype and value.is_cuda == self.is_cuda,
                "the gradient that is assigned must have the tensor's size, dtype and device",
            )
        _ops.tape.set_gradient(self, value)

    @property
    def grad_fn(self): return _ops.static.doubt(None if self.is_leaf else Node(_ops.tape.rule(self)))

    @property
    def retains_grad(self): return _ops.tape.retains(self)

    @property
    def _version(self): return _ops.tape.version(self)

    @property
    def is_leaf(self): return _ops.tensor.tracking(self) != _DERIVED

    def requires_grad_(self, requires_grad: bool = True):
        _check(not requires_grad or _is_inexact(self), "only Tensors of floating point dtype can require gradients")
        if not self.is_leaf:
            _check(requires_grad, "you can only change requires_grad flags of leaf variables.")
        elif _ops.tensor.tracking(self) >= _PARAMETER:
            _ops.tensor.set_tracking(self, _PARAMETER if requires_grad else _FROZEN_PARAMETER)
        else:
            _ops.tensor.set_tracking(self, _LEAF if requires_grad else _UNTRACKED)
        return self

    def detach_(self):
        _ops.tensor.set_tracking(self, _FROZEN_PARAMETER if _ops.tensor.tracking(self) >= _PARAMETER else _UNTRACKED)
        return self

    def backward(
        self, gradient: Tensor | None = None, retain_graph: bool | None = None, create_graph: bool = False, inputs=None
    ):
        _backward(self, gradient, retain_graph, create_graph, inputs=inputs)

    def retain_grad(self):
        _check(self.requires_grad, "can't retain_grad on Tensor that has requires_grad=False")
        if not self.is_leaf:
            _ops.tape.retain(self)

    def register_hook(self, hook):
        _check(self.requires_grad, "cannot register a hook on a tensor that doesn't require gradient")
        hooks, entry = _ops.tape.hooks(self, []), _ops.static.forget([hook])
        hooks.append(entry)
        return RemovableHandle(hooks, entry)

    def _note_history(self):
        if _ops.tensor.tracking(self) == _UNTRACKED and _is_inexact(self):
            _ops.tensor.set_tracking(self, _DERIVED)

    def dim(self): return _ops.tensor.rank(self)
    def nelement(self): return _ops.tensor.count(self)
    def size(self, dim: int | None = None): return self.shape if dim is None else _ops.tensor.size(self, dim)
    def stride(self, dim: int | None = None): return _ops.tensor.strides(self) if dim is None else self.stride()[dim]
    def storage_offset(self): return _ops.tensor.offset(self)
    def data_ptr(self): return _ops.tensor.address(self)
    def element_size(self): return self.dtype.itemsize
    def get_device(self): return 0 if self.is_cuda else -1
    def cpu(self): return self.to("cpu") if self.is_cuda else self
    def cuda(self, device=None, non_blocking: bool = False): return self.to("cuda" if device is None else device)
    def is_pinned(self): return False
    def pin_memory(self): return self

    ndimension = dim

    def item(self):
        if self.dtype.is_complex:
            return complex(_ops.tensor.item(self.real), _ops.tensor.item(self.imag))
        return _ops.tensor.item(self)

    def tolist(self):
        if self.dtype.is_complex:
            return _as_complex(_ops.tensor.to_nested(self.view_as_real()), self.dim())
        return _ops.tensor.to_nested(self)

    def is_contiguous(self, memory_format: memory_format | None = None):
        if memory_format is None or not memory_format._name.startswith("channels"):
            return _ops.tensor.is_contiguous(self)
        return (
            self.dim() == (4 if memory_format._name == "channels_last" else 5) and self.movedim(1, -1).is_contiguous()
        )

    def contiguous(self, memory_format: memory_format | None = None):
        if self.is_contiguous(memory_format):
            return self
        order = None if memory_format is None else _order(self, memory_format)
        return _ops.tensor.convert(self, self.dtype, _ops.tensor.sizes(self), order)

    def to(
        self, device: Tensor | dtype | device | str | int | None = None, dtype: dtype | bool | None = None,
        non_blocking: bool = False, copy: bool = False, *, memory_format: memory_format | None = None,
    ):
        # Without a device the other arguments come one place earlier.
        if isinstance(device, (Tensor, _dtypes.dtype)):
            wanted = device.dtype if isinstance(device, Tensor) else device
            copies = copy or isinstance(dtype, bool) and non_blocking
            beside = device.device if isinstance(device, Tensor) else None
            return self.to(beside, wanted, False, copies, memory_format=memory_format)
        wanted = dtype if isinstance(dtype, _dtypes.dtype) else self.dtype
        keeps_order = (
            memory_format is None or memory_format._name == "preserve_format" or self.is_contiguous(memory_format)
        )
        place = _place_of(device, _ops.tensor.device(self))
        if wanted is self.dtype and keeps_order and not copy and place == _ops.tensor.device(self):
            return self
        return _ops.tensor.convert(self, wanted, _ops.tensor.sizes(self), _order(self, memory_format), place)

    def type(self, dtype=None, non_blocking: bool = False):
        if dtype is None:
            return _class_name(self.dtype).replace("torch.", "torch.cuda." if self.is_cuda else "torch.")
        if isinstance(dtype, str):
            return self.to("cuda" if ".cuda." in dtype else "cpu", _dtype_named(dtype.replace(".cuda.", ".")))
        return _as(self, dtype if isinstance(dtype, _dtypes.dtype) else dtype.dtype)

    def type_as(self, other: Tensor): return self.to(other) if self.is_cuda or other.is_cuda else _as(self, other.dtype)
    def bool(self, memory_format=None): return self.to(_dtypes.bool, memory_format=memory_format)
    def byte(self, memory_format=None): return self.to(_dtypes.uint8, memory_format=memory_format)
    def char(self, memory_format=None): return self.to(_dtypes.int8, memory_format=memory_format)
    def short(self, memory_format=None): return self.to(_dtypes.int16, memory_format=memory_format)
    def int(self, memory_format=None): return self.to(_dtypes.int32, memory_format=memory_format)
    def long(self, memory_format=None): return self.to(_dtypes.int64, memory_format=memory_format)
    def half(self, memory_format=None): return self.to(_dtypes.float16, memory_format=memory_format)
    def bfloat16(self, memory_format=None): return self.to(_dtypes.bfloat16, memory_format=memory_format)
    def float(self, memory_format=None): return self.to(_dtypes.float32, memory_format=memory_format)
    def double(self, memory_format=None): return self.to(_dtypes.float64, memory_format=memory_format)
    def cfloat(self, memory_format=None): return self.to(_dtypes.complex64, memory_format=memory_format)
    def cdouble(self, memory_format=None): return self.to(_dtypes.complex128, memory_format=memory_format)

    def view(self, *shape, size: tuple | list | None = None, dtype: dtype | None = None):
        if dtype is not None:
            return _ops.tensor.reinterpret(self, dtype)
        if len(shape) == 1:
            only = shape[0]
            if isinstance(only, _dtypes.dtype):
                return _ops.tensor.reinterpret(self, only)
        result = _ops.tensor.try_view(self, _sizes(shape) if size is None else tuple(size))
        if result is None:
            raise RuntimeError("view size is not compatible with the tensor's size and stride; use reshape() instead")
        return result

    def repeat(self, *repeats):
        counts = _sizes(repeats)
        _check(len(counts) >= self.dim(), "repeat() needs a count for each dimension of the tensor")
        sizes = (1,) * (len(counts) - self.dim()) + self.shape
        single = [size for index in range(len(counts)) for size in (1, sizes[index])]
        repeated = [size for index in range(len(counts)) for size in (counts[index], sizes[index])]
        tiles = _ops.tensor.convert(self.reshape(single), self.dtype, tuple(repeated), None)
        return tiles.view([counts[index] * sizes[index] for index in range(len(counts))])

    def resize_(self, *sizes, memory_format: memory_format | None = None):
        wanted = Size(_sizes(sizes))
        if wanted != self.shape:
            _check(not self.requires_grad, "cannot resize variables that require grad")
            _check(not wanted or min(wanted) >= 0, "a tensor cannot have a negative dimension")
            count = _product(wanted)
            room = max(_ops.tensor.storage_count(self) - self.storage_offset(), 0)
            flat = self.as_strided((min(count, room),), (1,))
            _ops.tensor.become(
                self, (flat if count <= room else _ops.tensor.cat(0, flat, self.new_zeros(count - room))).view(wanted)
            )
        if memory_format is not None:
            _ops.tensor.become(self, self.as_strided(wanted, self.contiguous(memory_format).stride()))
        return self

    def resize_as_(self, other: Tensor): return self.resize_(other.shape)

    def set_(self, source: Tensor):
        _ops.tensor.become(self, source)
        return self

    def expand(self, *sizes, size: tuple | list | None = None):
        return _ops.tensor.expand(self, _sizes(sizes) if size is None else tuple(size))

    def unfold(self, dimension: int, size: int, step: int): return _ops.tensor.unfold(self, dimension, size, step)
    def view_as(self, other: Tensor): return self.view(other.shape)
    def expand_as(self, other: Tensor): return self.expand(other.shape)
    def reshape_as(self, other: Tensor): return self.reshape(other.shape)

    def where(self, condition: Tensor, other: Tensor | Number):
        return _ops.tensor.where(condition, self, _operand(other, self))

    def new(self, *arguments): return _make(arguments, self.dtype).to(self.device)

    def new_tensor(self, data, *, dtype: dtype | None = None):
        return tensor(data, dtype=dtype or self.dtype, device=self.device)

    def new_full(self, size: tuple | list, fill_value: Tensor | Number, *, dtype: dtype | None = None):
        return _filled(fill_value, dtype or self.dtype, tuple(size), None, _ops.tensor.device(self))

    def new_zeros(self, *sizes, size: tuple | list | None = None, dtype: dtype | None = None):
        return self.new_full(_sizes(sizes) if size is None else size, 0, dtype=dtype)

    def new_ones(self, *sizes, size: tuple | list | None = None, dtype: dtype | None = None):
        return self.new_full(_sizes(sizes) if size is None else size, 1, dtype=dtype)

    new_empty = new_zeros

    def copy_(self, other: Tensor | Number, non_blocking: bool = False):
        _check_apart(self, other)
        _ops.tensor.assign(self, _element(other, self.dtype) if isinstance(other, complex) else other)
        return self

    def fill_(self, value: Tensor | Number):
        _check(not isinstance(value, Tensor) or value.dim() == 0, "fill_ only supports 0-dimension value tensor")
        return self.copy_(value)

    def zero_(self): return self.copy_(0)

    def fill_diagonal_(self, fill_value: Number):
        _check(self.dim() == 2, "fill_diagonal_ needs a matrix")
        self.diagonal().fill_(fill_value)
        return self

    def __add__(self, other: Tensor | Number): return _ops.tensor.add(self, _operand(other, self))
    def __radd__(self, other: Tensor | Number): return _ops.tensor.add(self, _operand(other, self))
    def __iadd__(self, other: Tensor | Number): return _update(self, self + other, other)
    def __sub__(self, other: Tensor | Number): return sub(self, other)
    def __rsub__(self, other: Tensor | Number): return sub(other, self)
    def __isub__(self, other: Tensor | Number): return _update(self, self - other, other)
    def __mul__(self, other: Tensor | Number): return _ops.tensor.mul(self, _operand(other, self))
    def __rmul__(self, other: Tensor | Number): return _ops.tensor.mul(self, _operand(other, self))
    def __imul__(self, other: Tensor | Number): return _update(self, self * other, other)
    def __truediv__(self, other: Tensor | Number): return _ops.tensor.div(self, _operand(other, self))
    def __rtruediv__(self, other: Tensor | Number): return self.reciprocal() * other
    def __itruediv__(self, other: Tensor | Number): return _update(self, self / other, other)
    def __floordiv__(self, other: Tensor | int | float): return _ops.tensor.floor_divide(self, other)
    def __rfloordiv__(self, other: Tensor | int | float): return _ops.tensor.floor_divide(other, self)
    def __ifloordiv__(self, other: Tensor | int | float): return _update(self, self // other, other)
    def __mod__(self, other: Tensor | int | float): return _ops.tensor.remainder(self, other)
    def __rmod__(self, other: Tensor | int | float): return _ops.tensor.remainder(other, self)
    def __imod__(self, other: Tensor | int | float): return _update(self, self % other, other)
    def __and__(self, other: Tensor | int): return _ops.tensor.bitwise_and(self, other)
    def __rand__(self, other: Tensor | int): return _ops.tensor.bitwise_and(other, self)
    def __iand__(self, other: Tensor | int): return _update(self, self & other, other)
    def __or__(self, other: Tensor | int): return _ops.tensor.bitwise_or(self, other)
    def __ror__(self, other: Tensor | int): return _ops.tensor.bitwise_or(other, self)
    def __ior__(self, other: Tensor | int): return _update(self, self | other, other)
    def __xor__(self, other: Tensor | int): return _ops.tensor.bitwise_xor(self, other)
    def __rxor__(self, other: Tensor | int): return _ops.tensor.bitwise_xor(other, self)
    def __ixor__(self, other: Tensor | int): return _update(self, self ^ other, other)
    def __lshift__(self, other: Tensor | int): return _ops.tensor.shift_left(self, other)
    def __rlshift__(self, other: Tensor | int): return _ops.tensor.shift_left(other, self)
    def __ilshift__(self, other: Tensor | int): return _update(self, self << other, other)
    def __rshift__(self, other: Tensor | int): return _ops.tensor.shift_right(self, other)
    def __rrshift__(self, other: Tensor | int): return _ops.tensor.shift_right(other, self)
    def __irshift__(self, other: Tensor | int): return _update(self, self >> other, other)
    def __pow__(self, other: Tensor | Number): return pow(self, other)
    def __rpow__(self, other: Tensor | Number): return pow(other, self)
    def __ipow__(self, other: Tensor | Number): return _update(self, self ** other, other)
    def __matmul__(self, other: Tensor): return self.matmul(other)
    def __rmatmul__(self, other: Tensor): return other.matmul(self)
    def __eq__(self, other: Tensor | Number): return _ops.tensor.eq(self, _operand(other, self))
    def __ne__(self, other: Tensor | Number): return _ops.tensor.ne(self, _operand(other, self))
    def __lt__(self, other: Tensor | int | float): return _ops.tensor.lt(self, other)
    def __le__(self, other: Tensor | int | float): return _ops.tensor.le(self, other)
    def __gt__(self, other: Tensor | int | float): return _ops.tensor.lt(other, self)
    def __ge__(self, other: Tensor | int | float): return _ops.tensor.le(other, self)
    def __neg__(self): return _ops.tensor.neg(self)
    def __abs__(self): return self.abs()
    def __pos__(self): return self.positive()
    def __int__(self): return int(_ops.tensor.item(self._only()))
    def __float__(self): return float(_ops.tensor.item(self._only()))
    def __complex__(self): return complex(self._only().item())
    def __getitem__(self, index): return _read(self, index)
    def __setitem__(self, index, value: Tensor | Number): _assign(self, index, value)
    def __contains__(self, value: Tensor | Number): return bool((self == value).any())
    def __iter__(self): return iter([self.select(0, index) for index in range(len(self))])
    def __reversed__(self): return self.flip(0)
    def _has(self, cursor): return cursor < len(self)
    def _item(self, cursor): return _ops.tensor.select(self, 0, cursor)
    def _after(self, cursor): return cursor + 1

    __rdiv__ = __rtruediv__

    def __invert__(self):
        if _is_inexact(self):
            raise TypeError("~ is only implemented on integer and Boolean-type tensors")
        return self.bitwise_not()

    def _only(self):
        if self.numel() != 1:
            raise ValueError("only one element tensors can be converted to Python scalars")
        return self

    def __len__(self):
        if self.dim() == 0:
            raise TypeError("len() of a 0-d tensor")
        return self.size(0)

    def __bool__(self):
        if self.numel() != 1:
            raise RuntimeError(f"Boolean value of Tensor with {self.numel()} values is ambiguous")
        return bool(_ops.tensor.item(_as(self, _dtypes.bool) if self.dtype.is_complex else self))

    def __index__(self):
        if self.numel() != 1 or _is_inexact(self):
            raise TypeError("only integer tensors of a single element can be converted to an index")
        return int(self)
