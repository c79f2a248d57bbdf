"""Values packed into bytes as C would lay them out."""


class error(Exception):
    pass


def _text(format: str | bytes):
    return format if isinstance(format, str) else format.decode()


def _unpack(format, buffer, offset, exact):
    try:
        return _ops.struct.unpack(_text(format), buffer, offset, exact)
    except ValueError as problem:
        raise error(str(problem)) from None


def calcsize(format, /):
    try:
        return _ops.struct.size(_text(format))
    except ValueError as problem:
        raise error(str(problem)) from None


def pack(format, /, *values):
    try:
        return _ops.struct.pack(_text(format), values)
    except ValueError as problem:
        raise error(str(problem)) from None


def pack_into(format, buffer: bytearray, offset: int, /, *values):
    packed = pack(format, *values)
    start = offset + len(buffer) if offset < 0 else offset
    if start < 0 or start > len(buffer) - len(packed):
        raise error(f"{len(packed)} bytes at offset {offset} do not fit in a buffer of {len(buffer)}")
    buffer[start:start + len(packed)] = packed


def unpack(format, buffer: bytes | bytearray, /):
    return _unpack(format, buffer, 0, True)


def unpack_from(format, /, buffer: bytes | bytearray, offset: int = 0):
    return _unpack(format, buffer, offset, False)


def iter_unpack(format, buffer: bytes | bytearray, /):
    size = calcsize(format)
    if size == 0 or len(buffer) % size != 0:
        raise error(f"iterative unpacking requires a buffer of a multiple of {size} bytes")
    return (unpack_from(format, buffer, offset) for offset in range(0, len(buffer), size))


class Struct:
    format: str
    size: int

    def __init__(self, format):
        self.format = _text(format)
        self.size = calcsize(format)

    def pack(self, *values): return pack(self.format, *values)
    def pack_into(self, buffer, offset, /, *values): pack_into(self.format, buffer, offset, *values)
    def unpack(self, buffer, /): return unpack(self.format, buffer)
    def unpack_from(self, buffer, offset=0): return unpack_from(self.format, buffer, offset)
    def iter_unpack(self, buffer, /): return iter_unpack(self.format, buffer)
