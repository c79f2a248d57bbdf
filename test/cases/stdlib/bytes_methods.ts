def attempt(action):
    try:
        print(repr(action()))
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        print(type(error).__name__)


def survey(data):
    print(data, len(data), data[1], data[-1], data[2:5], data[::-2], list(data[:2]), list(reversed(data))[:2])
    print(data + b"!", b"!" + data, data[:2] * 2, 2 * data[:1], 44 in data, b"lo" in data, data == bytes(data), data < b"a")
    print(data.find(b"l"), data.rfind(108), data.find(b"l", 5, -1), data.count(b"l"), data.count(b""), data.index(b","))
    print(data.startswith((b"x", b" H")), data.endswith(b"o", 0, 6), data.removeprefix(b" "), data.removesuffix(b"\n"))
    print(data.split(), data.split(b"l", 1), data.rsplit(None, 1), data.splitlines(True), data.partition(b","), data.rpartition(b"?"))
    print(data.strip(), data.lstrip(b" H"), data.rstrip(), data.replace(b"l", b"LL", 2), data[:1].join([b"a", bytearray(b"b")]))
    print(data.upper(), data.lower(), data.title(), data.capitalize(), data.swapcase(), data.expandtabs(4))
    print(data[1:3].center(5, b"*"), data[1:3].ljust(3), data[1:3].rjust(3), data[1:3].zfill(4))
    print(data.hex(), data[:5].hex(":"), data[:5].hex(" ", 2), data[:5].hex(b"-", -2))
    print(data.translate(bytes.maketrans(b"lo", b"01"), b" "), data.translate(None, delete=b"l"))


survey(b" Hello,\twor\xe9ld\x1c\r\n")
survey(bytearray(b" Hello,\twor\xe9ld\x1c\r\n"))
for data in [b"", b"ab", b"AB1", b"12", b" \n", b"\x1c", b"Ab Cd", b"\xe9"]:
    print(data.isalpha(), data.isalnum(), data.isdigit(), data.isspace(), data.islower(), data.isupper(), data.istitle(), data.isascii())

print(bytes(), bytes(2), bytes(range(3)), bytes(x for x in [1, 255]), bytes("é", "utf-8"), bytearray(2), bytearray("é", "latin-1"))
print(bytes.fromhex("00 fF"), bytearray.fromhex("41"), ord(b"a"), {b"k": 1}[b"k"], sorted([b"b", b"\xff", b"a"]), str(b"a"))
print(b"%s|%5b|%d|%.1f|%c%c|%r|%x%%" % (b"\xff", bytearray(b"b"), 3, 0.25, 200, b"z", "é", 255), b"%(k)s" % {b"k": b"v"})
attempt(lambda: b"%s" % "text")
attempt(lambda: b"%c" % 256)
attempt(lambda: bytes([256]))
attempt(lambda: bytes(-1))
attempt(lambda: bytes.fromhex("4"))
attempt(lambda: b"a"[1])
attempt(lambda: b"a".index(b"b"))
attempt(lambda: 300 in b"a")

buffer = bytearray(b"abc")
alias = buffer
buffer.append(100)
buffer.extend(b"ef")
buffer.extend([103])
buffer += bytes(buffer)
buffer.insert(-1, 45)
buffer[0] = 65
buffer[1:3] = b"___"
print(alias, buffer.pop(), buffer.pop(0), alias)
del buffer[0]
del buffer[::3]
buffer[::4] = b"12"
buffer.remove(49)
buffer.reverse()
buffer *= 2
copied = buffer.copy()
buffer.clear()
print(alias, copied, bool(alias))
attempt(lambda: buffer.pop())
print(hash(b"ab") == hash(bytes([97, 98])))
attempt(lambda: hash(buffer))
attempt(lambda: buffer.append(256))

print((258).to_bytes(2), (258).to_bytes(10, "little"), (-2).to_bytes(9, "big", signed=True), (0).to_bytes(0), (127).to_bytes(signed=True))
print(int.from_bytes(b"\x01\x02"), int.from_bytes([0, 128], "little", signed=True), int.from_bytes(b"\xff" * 12, signed=True), int.from_bytes(b""))
attempt(lambda: (256).to_bytes())
attempt(lambda: (128).to_bytes(signed=True))
attempt(lambda: (-1).to_bytes())
attempt(lambda: (1).to_bytes(1, "middle"))
