import io
import sys

text = io.StringIO("é1\nb\r\nc")
print(repr(text.read(2)), text.tell(), text.readlines(), repr(text.read()), text.seek(1), text.write("🙂"), repr(text.getvalue()))
print(text.seek(0, io.SEEK_END), text.truncate(3), text.seek(5), text.write("x"), repr(text.getvalue()), text.isatty())
for newline in [None, "", "\n", "\r", "\r\n"]:
    print(list(io.StringIO("a\nb\r\nc\rd", newline=newline)))
with io.StringIO() as closed:
    print(1, 2, sep="-", file=closed)
    print(repr(closed.getvalue()), closed.closed)
try:
    closed.getvalue()
except ValueError:
    print(closed.closed)

data = io.BytesIO(b"ab\ncd\nef")
target = bytearray(2)
print(data.readline(), data.readline(1), data.readinto(target), target, data.seek(-1, 2), data.read(9), data.seek(-3, 1))
data.writelines([b"1", bytearray(b"2")])
print(data.getvalue(), data.truncate(), data.seek(0), list(data), data.seekable())
print(io.TextIOWrapper(io.BytesIO("é\r\nb".encode("utf-16")), encoding="utf-16").readlines())


class Shouter(io.TextIOBase):
    def write(self, text):
        sys.__stdout__.write(text.upper())


captured = io.StringIO()
sys.stdout = captured
print("hidden", 1)
sys.stdout = Shouter()
print("loud", flush=True)
sys.stdout = sys.__stdout__
print(repr(captured.getvalue()), sys.stdout.name, sys.stdout.fileno(), sys.stdin.readable(), flush=True)
sys.stdout.buffer.write(b"raw\n")
sys.stdout.buffer.flush()

sys.stdin = io.StringIO("first\nsecond")
print(input("? "), input())
try:
    input()
except EOFError as error:
    print(error)
