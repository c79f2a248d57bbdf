"""The built-in functions that read and write."""
import io
import sys


def print(*values, sep: str | None = " ", end: str | None = "\n", file=None, flush: int = False):
    stream = sys.stdout if file is None else file
    if stream is None:
        return
    separator = " " if sep is None else sep
    stream.write(separator.join([str(value) for value in values]) + ("\n" if end is None else end))
    if flush and hasattr(stream, "flush"):
        stream.flush()


def input(prompt="", /):
    print(prompt, end="", flush=True)
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


open = io.open
