"""Descriptors as values. Where one of these classes decorates a method directly, the checker does its work instead."""


class _BoundMethod:
    def __init__(self, function, receiver):
        self.__func__ = function
        self.__self__ = receiver

    def __call__(self, /, *arguments, **named): return self.__func__(self.__self__, *arguments, **named)
    def __getattr__(self, name): return _ops.static.get_named(self.__func__, name)
    def __eq__(self, other: _BoundMethod): return self.__func__ is other.__func__ and self.__self__ is other.__self__
    def __hash__(self): return id(self.__self__)

    @property
    def __name__(self): return self.__func__.__name__

    @property
    def __doc__(self): return self.__func__.__doc__


class staticmethod:
    def __init__(self, function, /): self.__func__ = function
    def __get__(self, instance, owner=None): return self.__func__
    def __call__(self, /, *arguments, **named): return self.__func__(*arguments, **named)


class classmethod:
    def __init__(self, function, /): self.__func__ = function
    def __get__(self, instance, owner): return _BoundMethod(self.__func__, owner)


class property:
    def __init__(self, fget=None, fset=None, fdel=None, doc=None):
        self.fget = fget
        self.fset = fset
        self.fdel = fdel

    def getter(self, function, /): return property(function, self.fset, self.fdel)
    def setter(self, function, /): return property(self.fget, function, self.fdel)
    def deleter(self, function, /): return property(self.fget, self.fset, function)
    def __get__(self, instance, owner=None): return self if instance is None else _present(self.fget, "getter")(instance)
    def __set__(self, instance, value): _present(self.fset, "setter")(instance, value)
    def __delete__(self, instance): _present(self.fdel, "deleter")(instance)


def _present(accessor, kind):
    if accessor is None:
        raise AttributeError(f"this property has no {kind}")
    return accessor
