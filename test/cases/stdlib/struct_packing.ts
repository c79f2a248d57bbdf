import struct


def attempt(action):
    try:
        print(action())
    except (struct.error, OverflowError) as error:
        print(type(error).__name__)


for order in ["", "@", "=", "<", ">", "!"]:
    format = order + "bHxi 2l?Qefd"
    data = struct.pack(format, -1, 65535, -2, 3, -4, True, 1 << 62, 0.1, 0.1, 3)
    print(struct.calcsize(format), data.hex(), struct.unpack(format, data))
print(struct.pack("c3s1s4p0s", b"a", b"b", b"cd", b"efghi", b"x"), struct.unpack("c2s3p", b"abc\x01de"), struct.calcsize(b"b0i"))
print([struct.pack(">e", x).hex() for x in [65504.0, 6e-8, 2.98e-8, 1.00048828125001, -0.0, float("inf")]])

record = struct.Struct("<hB")
buffer = bytearray(8)
record.pack_into(buffer, 1, -2, 7)
struct.pack_into("B", buffer, -1, 9)
print(record.size, record.format, buffer, record.unpack_from(buffer, 1), struct.unpack_from("B", buffer, offset=-1))
print(list(record.iter_unpack(record.pack(1, 2) * 2)), record.unpack(b"\x01\x00\x02")[0] + 1)

attempt(lambda: struct.pack("b", 128))
attempt(lambda: struct.pack("<I", -1))
attempt(lambda: struct.pack("i", 1.5))
attempt(lambda: struct.pack("2i", 1))
attempt(lambda: struct.pack("s", "text"))
attempt(lambda: struct.pack("<f", 1e39))
attempt(lambda: struct.pack("<e", 65520.0))
attempt(lambda: struct.calcsize("<P"))
attempt(lambda: struct.calcsize("3"))
attempt(lambda: struct.unpack("h", b"abc"))
attempt(lambda: struct.unpack_from("h", b"abc", 2))
attempt(lambda: record.pack_into(buffer, 6, 1, 2))
attempt(lambda: list(record.iter_unpack(b"ab")))
