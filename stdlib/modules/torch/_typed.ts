"""The older classes that name a dtype: they make tensors, annotate them and test them."""
from ._dtypes import bfloat16, bool, float16, float32, float64, int16, int32, int64, int8, uint8
from ._size import Size
from ._tensor import Tensor


def _make(arguments, dtype):
    """Ints and a Size give the sizes. Anything else gives the elements."""
    if len(arguments) == 1:
        only = arguments[0]
        if isinstance(only, Tensor):
            return only.to(dtype)
        if isinstance(only, Size):
            return _ops.tensor.convert(0, dtype, only, None)
        if not isinstance(only, int):
            return _ops.tensor.from_nested(only if isinstance(only, (tuple, list)) else list(only), dtype)
    return _ops.tensor.convert(0, dtype, arguments or (0,), None)


def _class_name(dtype):
    for name, each in _NAMED:
        if each is dtype:
            return f"torch.{name}Tensor"
    return f"torch.{str(dtype).removeprefix('torch.').capitalize()}Tensor"


def _dtype_named(text):
    for name, each in _NAMED:
        if text == f"torch.{name}Tensor":
            return each
    raise ValueError(f"invalid type: '{text}'")


_NAMED = (
    ("BFloat16", bfloat16), ("Bool", bool), ("Byte", uint8), ("Char", int8), ("Double", float64), ("Float", float32),
    ("Half", float16), ("Int", int32), ("Long", int64), ("Short", int16),
)


class BFloat16Tensor:
    _included_ = ("Tensor",)
    dtype = bfloat16

    @staticmethod
    def _create_(*arguments): return _make(arguments, bfloat16)

    @staticmethod
    def _test_(tensor): return tensor.dtype is bfloat16


class BoolTensor:
    _included_ = ("Tensor",)
    dtype = bool

    @staticmethod
    def _create_(*arguments): return _make(arguments, bool)

    @staticmethod
    def _test_(tensor): return tensor.dtype is bool


class ByteTensor:
    _included_ = ("Tensor",)
    dtype = uint8

    @staticmethod
    def _create_(*arguments): return _make(arguments, uint8)

    @staticmethod
    def _test_(tensor): return tensor.dtype is uint8


class CharTensor:
    _included_ = ("Tensor",)
    dtype = int8

    @staticmethod
    def _create_(*arguments): return _make(arguments, int8)

    @staticmethod
    def _test_(tensor): return tensor.dtype is int8


class DoubleTensor:
    _included_ = ("Tensor",)
    dtype = float64

    @staticmethod
    def _create_(*arguments): return _make(arguments, float64)

    @staticmethod
    def _test_(tensor): return tensor.dtype is float64


class FloatTensor:
    _included_ = ("Tensor",)
    dtype = float32

    @staticmethod
    def _create_(*arguments): return _make(arguments, float32)

    @staticmethod
    def _test_(tensor): return tensor.dtype is float32


class HalfTensor:
    _included_ = ("Tensor",)
    dtype = float16

    @staticmethod
    def _create_(*arguments): return _make(arguments, float16)

    @staticmethod
    def _test_(tensor): return tensor.dtype is float16


class IntTensor:
    _included_ = ("Tensor",)
    dtype = int32

    @staticmethod
    def _create_(*arguments): return _make(arguments, int32)

    @staticmethod
    def _test_(tensor): return tensor.dtype is int32


class LongTensor:
    _included_ = ("Tensor",)
    dtype = int64

    @staticmethod
    def _create_(*arguments): return _make(arguments, int64)

    @staticmethod
    def _test_(tensor): return tensor.dtype is int64


class ShortTensor:
    _included_ = ("Tensor",)
    dtype = int16

    @staticmethod
    def _create_(*arguments): return _make(arguments, int16)

    @staticmethod
    def _test_(tensor): return tensor.dtype is int16
