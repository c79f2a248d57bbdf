"""Functions that make or wrap functions."""
from typing import NamedTuple


def total_ordering(cls):
    return _ops.static.reject("total_ordering can be used only as a decorator, directly on a class statement")


def reduce(function, iterable, /, *initial):
    items = iter(iterable)
    if initial:
        result = initial[0]
    else:
        for result in items:
            break
        else:
            raise TypeError("reduce() of empty iterable with no initial value")
    for item in items:
        result = function(result, item)
    return result


def update_wrapper(wrapper, wrapped):
    """A function cannot change, so the result is a copy of it with the other's name and docstring."""
    if not hasattr(wrapped, "__name__"):
        return wrapper
    if isinstance(wrapper, function):
        return _ops.function.described(wrapper, wrapped.__name__, wrapped.__doc__)
    wrapper.__name__, wrapper.__wrapped__ = wrapped.__name__, wrapped
    return wrapper


def wraps(wrapped):
    return lambda wrapper: update_wrapper(wrapper, wrapped)


class partial:
    def __init__(self, func, /, *args, **keywords):
        self.func = func
        self.args = args
        self.keywords = keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **{**self.keywords, **keywords})

    def __repr__(self):
        parts = [repr(each) for each in (self.func, *self.args)] + [f"{name}={value!r}" for name, value in self.keywords.items()]
        return f"functools.partial({', '.join(parts)})"


class partialmethod:
    def __init__(self, func, /, *args, **keywords):
        self.func = func
        self.args = args
        self.keywords = keywords

    def __get__(self, instance, owner=None):
        return self if instance is None else partial(self.func, instance, *self.args, **self.keywords)


class cached_property:
    """The checker carries this out."""

    def __init__(self, func):
        _ops.static.reject("cached_property can be used only as the outermost decorator of a method")


class _Wrapper:
    """Stands for a function, and becomes a method as one would."""

    def __get__(self, instance, owner=None): return self if instance is None else _BoundMethod(self, instance)

    @property
    def __name__(self): return self.__wrapped__.__name__

    @property
    def __doc__(self): return self.__wrapped__.__doc__


class CacheInfo(NamedTuple):
    hits: int
    misses: int
    maxsize: int | None
    currsize: int


class _lru_cache_wrapper(_Wrapper):
    def __init__(self, function, maxsize, typed):
        self.__wrapped__ = function
        self._maxsize = None if maxsize is None else max(maxsize, 0)
        self._typed = typed
        self._results = {}
        self._hits = self._misses = 0

    def __call__(self, /, *args, **kwargs):
        key = self._key(args, kwargs)
        results = self._results
        if key in results:
            self._hits += 1
            if self._maxsize is not None:
                results[key] = results.pop(key)
            return results[key]
        self._misses += 1
        result = results[key] = self.__wrapped__(*args, **kwargs)
        if self._maxsize is not None and len(results) > self._maxsize:
            del results[next(iter(results))]
        return result

    def _key(self, args, kwargs):
        if kwargs or self._typed:
            kinds = tuple([type(each) for each in (*args, *kwargs.values())]) if self._typed else ()
            return (..., args, tuple(kwargs.items()), kinds)
        return args[0] if len(args) == 1 and type(args[0]) in (int, str) else args

    def cache_info(self): return CacheInfo(self._hits, self._misses, self._maxsize, len(self._results))
    def cache_parameters(self): return {"maxsize": self._maxsize, "typed": self._typed}

    def cache_clear(self):
        self._results.clear()
        self._hits = self._misses = 0


def lru_cache(maxsize=128, typed: bool = False):
    if callable(maxsize):
        return _lru_cache_wrapper(maxsize, 128, typed)
    return lambda function: _lru_cache_wrapper(function, maxsize, typed)


def cache(user_function, /):
    return _lru_cache_wrapper(user_function, None, False)


class _Key:
    def __init__(self, compare, obj):
        self._compare = compare
        self.obj = obj

    def __lt__(self, other): return self._compare(self.obj, other.obj) < 0
    def __le__(self, other): return self._compare(self.obj, other.obj) <= 0
    def __gt__(self, other): return self._compare(self.obj, other.obj) > 0
    def __ge__(self, other): return self._compare(self.obj, other.obj) >= 0
    def __eq__(self, other): return self._compare(self.obj, other.obj) == 0


def cmp_to_key(mycmp):
    # Native code calls the comparisons, so nothing else would allow for this function's being called.
    compare = _ops.static.forget(mycmp)
    return lambda obj: _Key(compare, _ops.static.forget(obj))


class singledispatch(_Wrapper):
    """Each implementation is for its own class, so each is called as an Any."""

    def __init__(self, func):
        self.__wrapped__ = _ops.static.forget(func)
        self.registry = {object: self.__wrapped__}

    def register(self, cls, func=None):
        if func is not None:
            for each in cls if isinstance(cls, tuple) else (cls,):
                self.registry[each] = _ops.static.forget(func)
            return func
        if isinstance(cls, (type, tuple)):
            return lambda function: self.register(cls, function)
        return self.register(_ops.static.first_annotation(cls), cls)

    def dispatch(self, cls):
        best = object
        for each in self.registry:
            if issubclass(cls, each) and issubclass(each, best):
                best = each
        return self.registry[best]

    def __call__(self, first, /, *args, **kwargs):
        return self.dispatch(type(first))(first, *args, **kwargs)


class singledispatchmethod(singledispatch):
    def __call__(self, receiver, first, /, *args, **kwargs):
        return self.dispatch(type(first))(receiver, first, *args, **kwargs)
