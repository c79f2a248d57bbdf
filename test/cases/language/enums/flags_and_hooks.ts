import json
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto


class Perm(Flag):
    R = auto()
    W = auto()
    X = auto()
    RW = R | W


class Bits(IntFlag):
    A = 1
    B = 4


class Kind(StrEnum):
    ONE = auto()
    TWO = "2"


class Ratio(float, Enum):
    HALF = 0.5


class Level(IntEnum):
    LOW = 1
    HIGH = 2

    def __init__(self, value):
        self.weight = value * 10

    @classmethod
    def _missing_(cls, value):
        return cls[value.upper()] if isinstance(value, str) else None


class Named(Enum):
    def _generate_next_value_(name, start, count, last_values):
        return name.lower() * (count + 1)


class Way(Named):
    UP = auto()
    DOWN = auto()


Animal = Enum("Animal", "CAT DOG")
both = Perm.R | Perm.X
print(list(Perm), Perm.RW, both, repr(both), repr(Perm(0)), Perm(0), ~both, Perm.R in both, len(both), list(both))
print(both is Perm(5), bool(both & Perm.W), both ^ Perm.R, both.value, both.name, Perm(3).name)
print(Bits.A | Bits.B, repr(Bits.A | 8), repr(Bits(0)), Bits.B + 1, 1 | Bits.B, f"{Bits.B:03}", repr(~Bits.A))
print(Kind.ONE, repr(Kind.TWO), Kind("one") is Kind.ONE, Kind.ONE.upper(), f"{Kind.TWO:>3}", json.dumps({Kind.ONE: Level.LOW}))
print(Ratio.HALF * 4, Ratio.HALF, Level("high"), Level.HIGH.weight, 2 in Level, {1: "a"}[Level.LOW], list(range(Level.HIGH)))
print(list(Way), Animal.DOG, Animal(1), dict(Animal.__members__), sorted([Level.HIGH, Level.LOW]))
for make in (lambda: Perm(8), lambda: Level(7), lambda: Way([])):
    try:
        make()
    except ValueError:
        print("ValueError")
