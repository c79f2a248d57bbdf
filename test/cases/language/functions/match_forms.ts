import json
from collections import OrderedDict, deque
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple


class Color(Enum):
    RED = auto()
    GREEN = auto()


class Point(NamedTuple):
    x: int
    y: int


@dataclass
class Add:
    left: "Expr"
    right: "Expr"


class Neg:
    __match_args__ = ("operand",)

    def __init__(self, operand: "Expr") -> None:
        self.operand = operand


type Expr = Add | Neg | int


def evaluate(expression: Expr) -> int:
    match expression:
        case Neg(Neg(inner)):
            return evaluate(inner)
        case Neg(inner):
            return -evaluate(inner)
        case Add(left, right):
            return evaluate(left) + evaluate(right)
        case int(value):
            return value


def either(a: int | None, b: int | None) -> int:
    match a, b:
        case None, None:
            return 0
        case None, other:
            return other or -1
        case first, None:
            return first + 1
        case _:
            return 99


def total(items: list[int]) -> int:
    match items:
        case []:
            return 0
        case [head, *tail]:
            return head + total(tail)


def speed(mode: Literal["fast", "slow"], color: Color, flag: bool) -> int:
    match mode:
        case "fast":
            base = 10
        case "slow":
            base = 1
    if color is Color.RED:
        extra = 1
    elif color == Color.GREEN:
        extra = 2
    match flag:
        case True:
            return base + extra
        case False:
            return base - extra


def describe(value):
    match value:
        case True | None:
            return "singleton"
        case 1 | 2.5 | -3 | "one" | b"one" as same:
            return f"literal {same!r}"
        case Color.RED:
            return "red"
        case Point(0, y=y) | Point(x=y, y=0):
            return f"axis {y}"
        case ("op", name, *arguments) if arguments:
            return name.upper() + str(arguments)
        case [[first, *_], *_]:
            return f"nested {first}"
        case [_, _]:
            return "pair"
        case {"kind": "user", "tags": [*tags], **rest}:
            return f"user {tags} {rest}"
        case {}:
            return "mapping"
        case str() | bytes():
            return "text"
        case float(number) if number > 0:
            return "positive"
    return "other"


print(evaluate(Add(Neg(Neg(2)), Neg(Add(3, 4)))), total([1, 2, 3]), speed("slow", Color.GREEN, False))
print([either(a, b) for a in (None, 1) for b in (None, 5)])
values = [True, None, 1, 1.0, -3, "one", b"one", Color.RED, Color.GREEN, Point(0, 4), Point(5, 0), Point(1, 1), "ab", 0.5, -0.5]
values += [("op", "add", 1, 2), ("op", "nop"), [[1, 2], 3], deque([1, 2]), range(2), OrderedDict(), {1, 2}, ()]
for value in values:
    print(describe(value))
for value in json.loads('[{"kind": "user", "tags": [1], "id": 3}, {"kind": 1}, ["op", "x", 1], [[7]], 2.5, 9]'):
    print(describe(value))
for value in [("op", "mul", 2), (1, 2), "text"]:
    match value:
        case (_, *value):
            print(value)
        case value:
            print(value * 2)
