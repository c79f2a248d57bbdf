"""Element types."""


class dtype:
    @property
    def is_floating_point(self): return _ops.dtype.is_floating(self)

    @property
    def itemsize(self): return _ops.dtype.size(self)


bool = _ops.dtype.named("bool")
uint8 = _ops.dtype.named("uint8")
int8 = _ops.dtype.named("int8")
int16 = short = _ops.dtype.named("int16")
int32 = int = _ops.dtype.named("int32")
int64 = long = _ops.dtype.named("int64")
float16 = half = _ops.dtype.named("float16")
bfloat16 = _ops.dtype.named("bfloat16")
float32 = float = _ops.dtype.named("float32")
float64 = double = _ops.dtype.named("float64")


def promote_types(type1: dtype, type2: dtype):
    return _ops.dtype.promote(type1, type2)
