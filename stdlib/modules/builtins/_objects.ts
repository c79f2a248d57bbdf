"""The root class, and the classes of values that have no data of their own."""

NotImplemented = _ops.value.not_implemented()
Ellipsis = ...


class object:
    def __init__(self):
        pass

    @property
    def __class__(self):
        return type(self)


class type:
    @staticmethod
    def __new__(value, /):
        return _ops.static.type_of(value)

    @property
    def __name__(self):
        return _ops.type.name(self)


class function:
    def __eq__(self, other: function):
        return _ops.value.equal(self, other)

    @property
    def __name__(self):
        return _ops.function.name(self)


class NoneType:
    pass


class NotImplementedType:
    pass


class ellipsis:
    pass
