"""Element types, their limits and their promotion."""


class dtype:
    @property
    def is_floating_point(self): return _ops.dtype.is_floating(self)

    @property
    def is_complex(self): return _ops.dtype.is_complex(self)

    @property
    def is_signed(self): return self not in (bool, uint8, uint16, uint32, uint64)

    @property
    def itemsize(self): return _ops.dtype.size(self)

    def to_real(self): return float32 if self is complex64 else float64 if self is complex128 else self
    def to_complex(self): return _ops.dtype.promote(self, complex64)


bool = _ops.dtype.named("bool")
uint8 = _ops.dtype.named("uint8")
uint16 = _ops.dtype.named("uint16")
uint32 = _ops.dtype.named("uint32")
uint64 = _ops.dtype.named("uint64")
int8 = _ops.dtype.named("int8")
int16 = short = _ops.dtype.named("int16")
int32 = int = _ops.dtype.named("int32")
int64 = long = _ops.dtype.named("int64")
float16 = half = _ops.dtype.named("float16")
bfloat16 = _ops.dtype.named("bfloat16")
float32 = float = _ops.dtype.named("float32")
float64 = double = _ops.dtype.named("float64")
complex64 = cfloat = _ops.dtype.named("complex64")
complex128 = cdouble = _ops.dtype.named("complex128")


def _kind(type): return 3 if type.is_complex else 2 if type.is_floating_point else 0 if type is bool else 1
def can_cast(from_: dtype, to: dtype): return _kind(from_) <= _kind(to)
def promote_types(type1: dtype, type2: dtype): return _ops.dtype.promote(type1, type2)
def get_default_dtype(): return _ops.mode.default_float()
def set_default_dtype(d: dtype, /): _ops.mode.set_default_float(d)


class finfo:
    def __init__(self, type: dtype | None = None):
        real = (type or get_default_dtype()).to_real()
        if not real.is_floating_point:
            raise TypeError("torch.finfo() requires a floating point input type. Use torch.iinfo to handle integers")
        digits, exponent, decimals = (
            (10, 15, 3) if real is float16 else (7, 127, 2) if real is bfloat16 else (23, 127, 6) if real is float32
            else (52, 1023, 15)
        )
        self.bits = 8 * real.itemsize
        self.eps = 2.0 ** -digits
        self.max = (2.0 - self.eps) * 2.0 ** exponent
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - exponent)
        self.resolution = 10.0 ** -decimals
        self._type = real

    @property
    def dtype(self): return str(self._type).removeprefix("torch.")

    def __repr__(self):
        return (f"finfo(resolution={self.resolution:g}, min={self.min:g}, max={self.max:g}, eps={self.eps:g}, "
                f"smallest_normal={self.tiny:g}, tiny={self.tiny:g}, dtype={self.dtype})")


class iinfo:
    def __init__(self, type: dtype):
        if _kind(type) != 1:
            raise TypeError("torch.iinfo() requires an integer input type. Use torch.finfo to handle floats")
        self.bits = 8 * type.itemsize
        half_range = 1 << self.bits - 2
        self.min = -half_range * 2 if type.is_signed else 0
        self.max = ~self.min if type.is_signed else 4 * half_range - 1
        self._type = type

    @property
    def dtype(self): return str(self._type).removeprefix("torch.")

    def __repr__(self): return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"
