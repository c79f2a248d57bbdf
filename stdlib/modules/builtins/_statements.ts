"""The parts of statements and calls that the checker leaves to the library."""


def _as_index(value):
    return value.__index__()


def _as_tuple(items):
    return items if isinstance(items, tuple) else tuple(items)


def _as_exception(value):
    exception = value() if isinstance(value, type) else value
    if isinstance(exception, BaseException):
        return exception
    return _ops.static.reject("exceptions must derive from BaseException, and {} does not", exception)


def _set_cause(exception, cause):
    exception.__cause__ = None if cause is None else _as_exception(cause)
    exception.__suppress_context__ = True


def _handled_exception():
    exception = _ops.error.current()
    return RuntimeError("No active exception to reraise") if exception is None else exception


def _exit_with(manager, exception):
    return manager.__exit__(type(exception), exception, exception.__traceback__)


def _join_keywords(keywords, more):
    for name in more:
        if not isinstance(name, str):
            raise TypeError("keywords must be strings")
        if name in keywords:
            raise TypeError(f"got more than one value for the keyword argument '{name}'")
    keywords.update(more)


def _as_keywords(earlier, mapping):
    if not hasattr(mapping, "keys"):
        return _ops.static.reject("'**' needs a mapping, not {}", mapping)
    keywords = {} if earlier is None else {**earlier}
    _join_keywords(keywords, mapping)
    return keywords


def _refuse_keywords(function, keywords):
    for name in keywords:
        raise TypeError(f"{function}() got an unexpected keyword argument '{name}'")


def _middle(sequence, before, after):
    # Some of a tuple's item types belong to the items around the star.
    items = [sequence[index] for index in range(before, len(sequence) - after)]
    return [_ops.static.unsure(item) for item in items] if isinstance(sequence, tuple) else items


def _without_keys(mapping, keys):
    rest = {**mapping}
    for key in keys:
        del rest[key]
    return rest


# Attributes by a computed name, which a layer allows. Those that its class does not declare are in `_undeclared_`.
def _computed_hasattr(value, name: str): return bool(_ops.static.has_named(value, name))
def _computed_delattr(value, name: str): _ops.static.delete_named(value, name)
def _computed_setattr(value, name: str, new): _ops.static.set_named(value, name, new)


def _computed_getattr(value, name: str, default):
    if hasattr(value, "_undeclared_") and name in value._undeclared_:
        return value._undeclared_[name]
    return default[0] if default and not _computed_hasattr(value, name) else _ops.static.get_named(value, name)
