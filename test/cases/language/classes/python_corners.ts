from enum import Enum, IntEnum

sum = sum([1, 2])
limit = 5


class Base:
    limit = 1
    limits = [limit for _ in range(limit)]

    def __init__(self):
        self.__private = 1

    def private(self):
        return self.__private

    def __add__(self, other):
        return "Base.__add__"

    @property
    def absent(self):
        raise AttributeError("absent")


class Derived(Base):
    def __init__(self):
        super().__init__()
        self.__private = 2

    def __radd__(self, other):
        return "Derived.__radd__"


class Field(Enum):
    name = 1
    _hidden = 2
    TITLE = name
    NEXT: int = _hidden + 1


class Level(IntEnum):
    ONE = 1


base = Base()
print(sum, Base.limits, Derived().private(), base + Derived(), base + base, hasattr(base, "absent"))
print(base.private == base.private, base.private == Base().private, len({base.private, base.private}))
print(Field, list(Field), Field.TITLE.name, Field.NEXT.value, "%d" % Level.ONE, [1, 2][Level.ONE :])

items = [3, 1, 2]
try:
    items.sort(key=lambda item: items.append(0) or item)
except ValueError as error:
    print(error)
