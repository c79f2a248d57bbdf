"""Corners of the built-in types."""
import os
import tempfile


class Circle:
    def __init__(self, radius):
        self.radius = radius

    @property
    def diameter(self):
        return 2 * self.radius


def logged(function):
    def wrapper(*args):
        return function(*args)

    wrapper.__name__ = function.__name__
    wrapper.__doc__ = function.__doc__
    return wrapper


@logged
def first_line(path: str) -> str:
    """Reads a line."""
    with open(path, "rb") as file:
        return file.readline().decode().strip()


print(int(b"12"), int(bytearray(b"ff"), 16), float(b" 1.5 "))
print(range(1) in [None], 1j in [None, "a"], (1).__eq__("a"), "a".__lt__(1))
print("{0.radius} {0.diameter} {c.real}".format(Circle(2), c=3))
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "a")
    for mode, content in [("w", "text\n"), ("ab", b"bytes\n")]:
        with open(path, mode) as file:
            file.write(content)
    print(first_line(path), first_line.__name__, first_line.__doc__)
