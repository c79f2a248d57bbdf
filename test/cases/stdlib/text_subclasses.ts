import json
import os
import re
import struct
from collections import Counter, OrderedDict, defaultdict, namedtuple
from enum import Enum, IntEnum
from pathlib import Path


class Color(str, Enum):
    RED = "red"


class Level(IntEnum):
    HIGH = 3


class Name(str):
    pass


class Located:
    def __fspath__(self):
        return "here"


class DiskError(OSError):
    def __init__(self, disk):
        self.disk = disk


def shout(name: Name) -> str:
    return str(name) + "!"


Pair = namedtuple("Pair", "x y")
print(Color.RED, str(Color.RED), type(str(Name("a"))), shout(Name("a")), ",".join([Color.RED, Name("b")]))
print("{0:03d} {1:>3} {2[1]}".format(Level.HIGH, Name("q"), Pair(1, 2)), "%s %s" % Pair(1, 2))
print("{a}{b}".format_map(defaultdict(str, a="1")), "%(a)d %(b)d %%(c)s" % Counter("aa"), "%s" % Counter("a"))
print("ab".translate(defaultdict(lambda: "x")), re.sub(Name("a"), Name("b"), Name("aa")), struct.pack("b", Level.HIGH))
print(json.dumps([Color.RED, Level.HIGH, Pair(1, Path("p")), Counter("aa"), {Color.RED: 1, Level.HIGH: 2}], default=str))
print(json.loads('{"a": 1}', object_pairs_hook=OrderedDict))
print(isinstance(Located(), os.PathLike), isinstance("a", os.PathLike), Path("a") / Located(), os.path.join(Name("a"), "b"))
print(repr(OSError(2, "gone", "f")), OSError(17, "there"), repr(OSError("a", "b")), repr(OSError()), DiskError("d").errno)
try:
    raise OSError(13, "refused")
except PermissionError as error:
    print(error.errno, error.strerror)
