"""Shallow and deep copies. A copy has its original's type."""


def copy(x):
    return x.__copy__() if hasattr(x, "__copy__") else _ops.value.copy(x)


def deepcopy(x, memo: dict | None = None):
    return _ops.value.deep_copy(x, {} if memo is None else _ops.static.forget(memo))


def _copy_by_state(self, memo=None):
    """The `__copy__` and `__deepcopy__` of a class that has `__reduce__`, `__getstate__` or `__setstate__`."""
    def copied(part): return part if memo is None else deepcopy(part, memo)

    if hasattr(self, "__reduce__"):
        recipe = self.__reduce__()
        if isinstance(recipe, str):
            return self
        make, arguments, *more = recipe
        result = make(*copied(arguments))
        state = more[0] if more else None
    else:
        result = _ops.static.new(type(self))
        state = self.__getstate__() if hasattr(self, "__getstate__") else dict(vars(self)) or None
    if memo is not None:
        memo[id(self)] = result
    if state is not None and hasattr(result, "__setstate__"):
        result.__setstate__(copied(state))
    elif state is not None:
        vars(result).update(copied(state))
    if isinstance(self, dict) and not hasattr(self, "__reduce__"):
        for key, item in self.items():
            result[copied(key)] = copied(item)
    if isinstance(self, (list, set)) and not hasattr(self, "__reduce__"):
        (result.extend if isinstance(result, list) else result.update)([copied(item) for item in self])
    return result
