"""Shallow and deep copies. A copy has its original's type."""


def copy(x):
    return x.__copy__() if hasattr(x, "__copy__") else _ops.value.copy(x)


def deepcopy(x, memo: dict | None = None):
    return _ops.value.deep_copy(x, {} if memo is None else _ops.static.forget(memo))
