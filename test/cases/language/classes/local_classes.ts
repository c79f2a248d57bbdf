from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


def make_scaler(factor, label="x"):
    class Scaler:
        made = 0
        unit = label * 2

        def __init__(self, offset=factor):
            Scaler.made += 1
            self.offset = offset

        def __call__(self, value):
            return value * factor + self.offset

        def __repr__(self):
            return f"Scaler({label})"

        @classmethod
        def describe(cls):
            return cls.__name__, cls.unit, cls.made

        @staticmethod
        def base():
            return factor

        @property
        def doubled(self):
            return self(2)

    return Scaler


Two, Ten = make_scaler(2), make_scaler(10, "y")
a, b, c = Two(), Ten(1), Ten()
print(a(5), b(5), c.doubled, Two.describe(), b.describe(), Two.base(), [a, b])
print(isinstance(a, Two), isinstance(a, Ten), type(b) is Ten, type(a) is type(b), Two is Ten, Two)


def extend(base):
    class Loud(base):
        def __call__(self, value):
            return -super().__call__(value)

    return Loud


LoudTwo, LoudTen = extend(Two), extend(Ten)
print(LoudTwo()(1), LoudTen()(1), issubclass(LoudTwo, Two), issubclass(LoudTwo, Ten), LoudTen.describe())


def main(start):
    @dataclass
    class Point:
        x: int = start
        tags: list = field(default_factory=lambda: [start])

    class Mode(Enum):
        LOW = start
        HIGH = start + 1

    class Pair(NamedTuple):
        left: int
        right: int = start

    class Failure(Exception):
        pass

    try:
        raise Failure(Point(), Mode(start + 1), Pair(0))
    except Failure as error:
        print(error, list(Mode))
    return Point


first, second = main(1), main(5)
print(first(), second(), first() == first(), first(5, [5]) == second())


class Outer:
    class Config:
        depth = 2

    class Inner:
        def name(self):
            return type(self).__qualname__

    def build(self):
        return self.Inner().name(), Outer.Config.depth


print(Outer().build())
for index in range(2):

    class Looped:
        value = index

    if index == 0:
        earliest = Looped
print(earliest.value, Looped.value)

if len(first.__name__) > 3:

    class Chosen:
        def who(self):
            return "long"

else:

    class Chosen:
        def who(self):
            return "short"


print(Chosen().who())
