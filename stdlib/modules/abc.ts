"""Abstract base classes. The checker knows these by name, and refuses to instantiate a class with abstract members."""


class ABC:
    pass


class ABCMeta:
    """Only here so that `metaclass=ABCMeta` is one error. Derive from ABC instead."""


@_ops.transparent
def abstractmethod(function):
    return function
