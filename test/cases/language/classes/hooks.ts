import functools

REGISTRY = {}


def register(name):
    def add(cls):
        REGISTRY[name] = cls
        return cls

    return add


def logged(method):
    @functools.wraps(method)
    def wrapper(self, *args, **kwargs):
        print("calling", method.__name__, args, kwargs)
        return method(self, *args, **kwargs)

    return wrapper


class Plugin:
    """A plugin."""

    known = []
    count = 0

    def __init_subclass__(cls, tag="none", **options):
        super().__init_subclass__(**options)
        cls.known.append((cls.__name__, tag))

    @classmethod
    def bump(cls):
        cls.count += 1
        return cls.count


@register("echo")
class Echo(Plugin, tag="e"):
    @logged
    def run(self, text, times=1):
        """Repeats."""
        return text * times

    @functools.lru_cache(maxsize=2)
    def slow(self, n):
        print("computing", n)
        return n * n

    @functools.cached_property
    def answer(self):
        print("thinking")
        return 42

    @staticmethod
    @functools.cache
    def shared(n):
        return [n]

    shout = lambda self: "HEY"
    __repr__ = lambda self: "<echo>"


class Quiet(Echo):
    def run(self, text, times=1):
        return super().run(text.lower(), times=times)


echo = REGISTRY["echo"]()
print(echo.run("a", times=2), Quiet().run("B"), echo.run.__name__, Echo.run.__doc__, Plugin.__doc__, Plugin.known)
print(echo.slow(2), echo.slow(2), Echo.slow.cache_info(), echo.slow.cache_info().hits)
print(echo.answer, echo.answer, Echo.shared(1) is echo.shared(1), echo.shout(), [echo])
del echo.answer
print(echo.answer, Plugin.bump(), Echo.bump(), Echo.bump(), Quiet.count, Plugin.count)
print([each.__name__ for each in Quiet.__mro__], Quiet.__bases__)


class Positive:
    def __set_name__(self, owner, name):
        self.name = name
        self.values = {}

    def __get__(self, instance, owner=None):
        return self if instance is None else self.values[id(instance)]

    def __set__(self, instance, value):
        if value <= 0:
            raise ValueError(f"{self.name} must be positive")
        self.values[id(instance)] = value


class Box:
    width = Positive()

    def __init__(self, width):
        self.width = width
        self._note = "n"

    def _get(self):
        return self._note

    def _set(self, text):
        self._note = text.upper()

    note = property(_get, _set)

    @property
    def size(self):
        return self.width * 2

    @size.setter
    def size(self, value):
        self.width = value // 2

    @size.deleter
    def size(self):
        print("deleting")


class Crate(Box):
    @Box.size.setter
    def size(self, value):
        self.width = value


box, crate = Box(3), Crate(1)
box.size, crate.size, box.note = 10, 10, "hi"
del box.size
print(box.width, crate.size, box.note, Box.width.name)
try:
    box.width = -1
except ValueError as error:
    print(error)


class Settings:
    def __init__(self, **values):
        object.__setattr__(self, "values", values)

    def __getattr__(self, name):
        if name not in self.values:
            raise AttributeError(name)
        return self.values[name]

    def __setattr__(self, name, value):
        self.values[name] = value

    def __delattr__(self, name):
        del self.values[name]


settings = Settings(depth=2)
settings.width = 5
del settings.depth
print(settings.width, hasattr(settings, "depth"), getattr(settings, "depth", "gone"), vars(settings))


class Watched:
    def __init__(self):
        self.a = 1
        self.b = "two"

    def __setattr__(self, name, value):
        print("set", name)
        super().__setattr__(name, value)


watched = Watched()
watched.a += 1
watched.__dict__.update(b="three")
print(watched.a, watched.b, watched.__dict__)
del watched.a
print(hasattr(watched, "a"))


class Single:
    _only = None

    def __new__(cls, *args):
        if cls._only is None:
            cls._only = super().__new__(cls)
            cls._only.calls = 0
        return cls._only

    def __init__(self, name):
        self.name = name
        self.calls += 1


print(Single("a") is Single("b"), Single("c").calls, Single._only.name)


class Table:
    names = ["a", "b"]
    if len(names) > 1:
        kind = "many"
    else:
        kind = "one"
    upper = [name.upper() for name in names]

    def __eq__(self, other):
        return True

    def __class_getitem__(cls, item):
        return f"Table of {item}"


print(Table.kind, Table.upper, Table[3])
try:
    {Table(): 1}
except TypeError as error:
    print(error)
