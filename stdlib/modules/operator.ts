"""Python's operators as functions."""


def lt(a, b, /): return a < b
def le(a, b, /): return a <= b
def eq(a, b, /): return a == b
def ne(a, b, /): return a != b
def ge(a, b, /): return a >= b
def gt(a, b, /): return a > b
def is_(a, b, /): return a is b
def is_not(a, b, /): return a is not b
def not_(a, /): return not a
def truth(a, /): return bool(a)
def abs(a, /): return a.__abs__()
def neg(a, /): return -a
def pos(a, /): return +a
def invert(a, /): return ~a
def index(a, /): return int(_as_index(a))
def add(a, b, /): return a + b
def sub(a, b, /): return a - b
def mul(a, b, /): return a * b
def matmul(a, b, /): return a @ b
def truediv(a, b, /): return a / b
def floordiv(a, b, /): return a // b
def mod(a, b, /): return a % b
def pow(a, b, /): return a ** b
def lshift(a, b, /): return a << b
def rshift(a, b, /): return a >> b
def and_(a, b, /): return a & b
def or_(a, b, /): return a | b
def xor(a, b, /): return a ^ b
def iadd(a, b, /): a += b; return a
def isub(a, b, /): a -= b; return a
def imul(a, b, /): a *= b; return a
def imatmul(a, b, /): a @= b; return a
def itruediv(a, b, /): a /= b; return a
def ifloordiv(a, b, /): a //= b; return a
def imod(a, b, /): a %= b; return a
def ipow(a, b, /): a **= b; return a
def ilshift(a, b, /): a <<= b; return a
def irshift(a, b, /): a >>= b; return a
def iand(a, b, /): a &= b; return a
def ior(a, b, /): a |= b; return a
def ixor(a, b, /): a ^= b; return a
def concat(a, b, /): return _sequence(a) + b
def iconcat(a, b, /): return iadd(_sequence(a), b)
def contains(a, b, /): return b in a
def countOf(a, b, /): return list(a).count(b)
def getitem(a, b, /): return a[b]
def setitem(a, b, c, /): a[b] = c
def delitem(a, b, /): del a[b]
def call(function, /, *args, **kwargs): return function(*args, **kwargs)


inv = invert


def _sequence(value):
    return value if hasattr(value, "__getitem__") else _ops.static.reject("{} can't be concatenated", value)


def indexOf(a, b, /):
    for position, item in enumerate(a):
        if _ops.value.matches(item, b):
            return position
    raise ValueError("sequence.index(x): x not in sequence")


def _items(value, keys):
    if _ops.static.is_variadic(keys):
        return tuple([value[key] for key in keys])
    return (value[keys[0]],) + _items(value, keys[1:]) if keys else ()


def _attribute(value, path):
    for name in path:
        value = _ops.static.get_named(value, name)
    return value


def _listed(values): return [repr(value) for value in values]


class itemgetter:
    def __init__(self, item, /, *items):
        self._keys = (item,) + items

    def __call__(self, value, /):
        return value[self._keys[0]] if len(self._keys) == 1 else _items(value, self._keys)

    def __repr__(self):
        return f"operator.itemgetter({', '.join(_listed(self._keys))})"


class attrgetter:
    def __init__(self, attr: str, /, *attrs: str):
        self._names = (attr,) + attrs
        self._paths = [name.split(".") for name in self._names]

    def __call__(self, value, /):
        if len(self._names) == 1:
            return _attribute(value, self._paths[0])
        return tuple([_attribute(value, path) for path in self._paths])

    def __repr__(self):
        return f"operator.attrgetter({', '.join(_listed(self._names))})"


class methodcaller:
    def __init__(self, name: str, /, *args, **kwargs):
        self._name, self._args, self._kwargs = name, args, kwargs

    def __call__(self, value, /):
        return _ops.static.get_named(value, self._name)(*self._args, **self._kwargs)

    def __repr__(self):
        named = [f"{name}={value!r}" for name, value in self._kwargs.items()]
        return f"operator.methodcaller({', '.join(_listed((self._name,) + self._args) + named)})"
