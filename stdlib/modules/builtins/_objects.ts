"""The root class, and the classes of values that have no data of their own."""

NotImplemented = _ops.value.not_implemented()
Ellipsis = ...


def _unhashable(self):
    raise TypeError(f"unhashable type: '{type(self).__name__}'")


def _class_holding(value):
    return value if isinstance(value, type) else type(value)


class object:
    @_ops.intrinsic
    def __new__(cls): ...

    @_ops.intrinsic
    def __init_subclass__(cls): ...

    @_ops.intrinsic
    def __setattr__(self, name: str, value, /): ...

    @_ops.intrinsic
    def __delattr__(self, name: str, /): ...

    def __init__(self): pass
    def __hash__(self): return _ops.builtin.hash(self)
    def __repr__(self): return _ops.builtin.repr(self)
    def __str__(self): return _ops.static.underlying(self) if isinstance(self, str) else repr(self)

    def __format__(self, specification: str, /):
        value = _ops.static.underlying(self)
        if specification and not isinstance(value, (int, float, str)):
            raise TypeError(f"unsupported format string passed to {type(self).__name__}.__format__")
        return format(value, specification) if specification else str(self)

    @property
    def __class__(self): return type(self)

    @property
    def __doc__(self):
        return self.__wrapped__.__doc__ if hasattr(self, "__wrapped__") else _ops.static.documentation(self)

    @property
    def __dict__(self): return _Attributes(self)

    @property
    def __module__(self): return _ops.type.module(_class_holding(self))


class _Attributes(dict):
    """An object's attributes as they were when this was made. A store goes to the object too."""

    def __init__(self, owner):
        super().__init__(_ops.static.attributes(owner))
        self._owner = owner

    def __setitem__(self, name, value):
        _ops.static.write_named(self._owner, name, value)
        super().__setitem__(name, value)

    def update(self, source=(), /, **named):
        for name, value in dict(source, **named).items():
            self[name] = value

    def setdefault(self, name, default=None, /):
        if name not in self:
            self[name] = default
        return self[name]

    def __delitem__(self, *arguments):
        return _ops.static.reject("an attribute cannot be removed through __dict__; use 'del'")

    pop = popitem = clear = __delitem__


class type:
    @staticmethod
    def _create_(value, /): return _ops.static.type_of(value)

    def __call__(self, /, *arguments, **named): return self(*arguments, **named)
    def mro(self): return list(self.__mro__)

    @property
    def __name__(self): return _ops.type.name(self)

    @property
    def __qualname__(self): return _ops.type.qualified_name(self)

    @property
    def __base__(self): return _ops.static.base(self)

    @property
    def __bases__(self): return () if self.__base__ is None else (self.__base__,)

    @property
    def __mro__(self):
        base = self.__base__
        return (self,) if base is None else (self,) + base.__mro__


class function:
    def __eq__(self, other: function): return _ops.value.equal(self, other)
    def __call__(self, /, *arguments, **named): return self(*arguments, **named)

    @property
    def __name__(self): return _ops.function.name(self)

    @__name__.setter
    def __name__(self, name: str): _ops.function.describe(self, name, self.__doc__)

    @property
    def __qualname__(self):
        defined = _ops.static.qualified_name(self)
        return defined if defined.rpartition(".")[2] == self.__name__ else self.__name__

    @property
    def __module__(self): return _ops.static.module_name(self)

    @property
    def __doc__(self): return _ops.static.doubt(_ops.function.documentation(self, _ops.static.documentation(self)))

    @__doc__.setter
    def __doc__(self, text: str | None): _ops.function.describe(self, self.__name__, text)


class NoneType:
    pass


class NotImplementedType:
    pass


class ellipsis:
    pass
