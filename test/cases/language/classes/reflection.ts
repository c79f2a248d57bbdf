import functools
from collections import OrderedDict
from enum import Enum


class DotDict(dict):
    __getattr__ = dict.get
    __setattr__ = dict.__setitem__


options = DotDict(rate=1)
options.name = "adam"
print(options, options.rate, options.missing)


class Positive:
    def __set_name__(self, owner, name):
        self.name = name

    def __get__(self, instance, owner=None):
        return self if instance is None else -instance.__dict__[self.name]

    def __set__(self, instance, value):
        instance.__dict__[self.name] = -abs(value)


class Base:
    width = Positive()

    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, value):
        self._size = value


class Doubled(Base):
    @Base.size.setter
    def size(self, value):
        Base.size.fset(self, value * 2)


layer = Doubled()
layer.size, layer.width = 2, -3
print(layer.size, Base.size.fget(layer), layer.width, vars(layer)["width"], isinstance(Base.size, property))
print([each.__name__ for each in Doubled.mro()])


class Defaults:
    depth = 2
    act = "relu"

    def describe(self):
        pass


print({name: value for name, value in vars(Defaults).items() if name[0] != "_" and not callable(value)})


class Counted:
    def __init__(self, function):
        functools.update_wrapper(self, function)
        self.calls = 0

    def __call__(self, value):
        self.calls += 1
        return self.__wrapped__(value)


@Counted
def halve(value):
    "Half of it."
    return value / 2


def plain():
    return 1


print(halve(3), halve.calls, halve.__name__, halve.__doc__)
print(type(plain).__name__, hasattr(plain, "__call__"), hasattr(Base, "__call__"), plain.__call__(), __package__)


class Mode(Enum):
    FAST = "fast"
    QUICK = "fast"


print(Mode._member_names_, list(Mode._member_map_), Mode._value2member_map_)


class Loud(OrderedDict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value.upper())


print(Loud().setdefault("key", "value"), hash((1, (2.5, -1), ())))
