import copy
import functools
from functools import cache, lru_cache, partial, partialmethod, reduce, singledispatch, singledispatchmethod


@cache
def fibonacci(n: int) -> int:
    """Counts rabbits."""
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@lru_cache(2)
def square(n, shift=0):
    print("computing", n)
    return n * n + shift


@singledispatch
def render(value):
    return f"?{value}"


@render.register
def _(value: int):
    return f"{value + 1}"


@render.register(list)
@render.register(tuple)
def _(value):
    return "[" + " ".join(render(item) for item in value) + "]"


@render.register
def _(value: str | None):
    return "none" if value is None else value.upper()


class Lamp:
    def set(self, state, level=1):
        return state, level

    turn_on = partialmethod(set, True)

    @singledispatchmethod
    def feed(self, value):
        return "other"

    @feed.register
    def _(self, value: float):
        return value / 2


class Shared:
    def __init__(self):
        self.items = []

    def __deepcopy__(self, memo):
        twin = Shared()
        twin.items = ["copied", copy.deepcopy(self.items, memo)]
        return twin

    def __copy__(self):
        return self


print(fibonacci(80), fibonacci.cache_info(), fibonacci.__name__, fibonacci.__doc__, fibonacci.__wrapped__(3))
print([square(n) for n in (1, 2, 1, 3, 2)], square(3, shift=1), square.cache_info())
square.cache_clear()
print(square.cache_info(), render([1, "a", (True, None, 2.5)]), Lamp().turn_on(level=3), Lamp().feed(3.0), Lamp().feed("x"))
print(reduce(max, [3, 9, 2]), reduce(lambda text, n: text + str(n), range(3), ""), partial(int, base=2)("101"), partial(max, 1).args)
print(sorted("bca", key=functools.cmp_to_key(lambda a, b: ord(b) - ord(a))))
try:
    reduce(max, [])
except TypeError:
    print("empty")
shared = Shared()
loop = [shared, shared, (1, [2])]
loop.append(loop)
twin = copy.deepcopy(loop)
print(twin[0].items, twin[0] is twin[1], twin[3] is twin, twin[2][1] is loop[2][1], copy.copy(shared) is shared)
