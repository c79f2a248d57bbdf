import copy
import json
from collections import namedtuple
from typing import NamedTuple


class Stack(list):
    def __init__(self, *items, name="stack"):
        super().__init__(items)
        self.name = name

    def push(self, item):
        self.append(item)
        return self

    @property
    def top(self):
        return self[-1]


stack = Stack(1, 2).push(3)
stack += [4]
print(stack, stack.top, stack.name, len(stack), stack == [1, 2, 3, 4], [0] + stack, sum(stack), type(stack).__name__)
print(isinstance(stack, list), sorted(stack, reverse=True), [*stack], 3 in stack, bool(Stack()), json.dumps(stack))
twin = copy.deepcopy(stack)
twin.push(9)
print(stack, twin, twin.name, copy.copy(stack).top)


class AttrDict(dict):
    def __getattr__(self, name):
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name, value):
        self[name] = value


config = AttrDict(lr=0.5)
config.steps = 3
print(config, config.lr * config.steps, dict(config), {**config, "x": 1}, list(config.items()), hasattr(config, "y"))
print((lambda lr, steps: lr + steps)(**config), "%(steps)d" % config)


class Lower(dict):
    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)

    def __getitem__(self, key):
        return dict.__getitem__(self, key.lower())

    def __missing__(self, key):
        return f"no {key}"

    def __repr__(self):
        return f"Lower({super().__repr__()})"


lower = Lower()
lower["Key"] = 1
print(lower, lower["KEY"], lower["Other"], lower.get("Key"), [lower])


class Name(str):
    def __new__(cls, text):
        return super().__new__(cls, text.strip())

    def initials(self):
        return "".join(word[0] for word in self.split())


class Meters(float):
    def __repr__(self):
        return f"{float(self)} m"


class Count(int):
    def __add__(self, other):
        return Count(int(self) + other)


name = Name("  Ada King ")
print(name, repr(name), name.initials(), name + "!", len(name), {name: 1}["Ada King"], f"{name:>9}", name == "Ada King")
print(Meters(2.5), Meters(2) * 2, [Meters(1)], Meters(1) < 2, type(Count(1) + 2).__name__, Count(3) * 2, "abcd"[Count(2)])
for value in json.loads('["a", 1]') + [name, Count(4), stack, config]:
    print(isinstance(value, str), isinstance(value, int), isinstance(value, (list, dict)))


class Vec(NamedTuple):
    x: float
    y: float

    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)

    def __str__(self):
        return f"<{self.x}, {self.y}>"


class Span(namedtuple("Span", "start, stop", defaults=[10])):
    __slots__ = ()

    @property
    def size(self):
        return self.stop - self.start


class Version(tuple):
    def __new__(cls, text):
        return super().__new__(cls, (int(part) for part in text.split(".")))

    def major(self):
        return self[0]


Row = NamedTuple("Row", [("key", str), ("total", int)])
total = Vec(1.0, 2.0) + Vec(0.5, 0.5)
print(total, [total], tuple(total), Span(3), Span(3).size, Span._make([1, 2]), Version("1.2") < Version("1.10"))
print(Version("3.4").major(), Version("3.4"), Row("a", 1)._replace(total=2), Span(1)._fields, hash(Row("a", 1)) == hash(("a", 1)))
for item in [total, Span(1, 2), (7, 8), Row("k", 0)]:
    first, second = item
    print(type(item).__name__, first, second, isinstance(item, Span), item[::-1])
