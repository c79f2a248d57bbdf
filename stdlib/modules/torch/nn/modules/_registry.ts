"""What `Module` keeps its parameters, buffers, submodules and hooks in."""
from collections.abc import MutableMapping


def _remove(table: dict, name):
    """Leaves no hole, so that an entry's position is its cursor."""
    kept = {key: value for key, value in table.items() if key != name}
    table.clear()
    table.update(kept)


class _Registry(MutableMapping):
    """One of a layer's tables as PyTorch shows it, where a store also sets the attribute."""

    def __init__(self, owner, table):
        self._owner = owner
        self._table = table

    def __getitem__(self, name): return self._table[name]
    def __setitem__(self, name, value): self._owner._enter(self._table, name, value)
    def __contains__(self, name): return name in self._table
    def __iter__(self): return iter(self._table)
    def __len__(self): return len(self._table)
    def __repr__(self): return repr(self._table)
    def keys(self): return self._table.keys()
    def values(self): return self._table.values()
    def items(self): return self._table.items()

    def __delitem__(self, name):
        if name not in self._table:
            raise KeyError(name)
        _remove(self._table, name)
        self._owner._forget(name)


class RemovableHandle:
    def __init__(self, hooks, entry):
        self._hooks = hooks
        self._entry = entry

    def __enter__(self): return self
    def __exit__(self, kind, value, traceback): self.remove()

    def remove(self):
        self._hooks[:] = [entry for entry in self._hooks if entry is not self._entry]


class _Hook:
    def __init__(self, function, with_kwargs=False, always_call=False):
        self.function = function
        self.with_kwargs = with_kwargs
        self.always_call = always_call


class _HookTable(MutableMapping):
    """A list of hooks as PyTorch shows it."""

    def __init__(self, hooks): self._hooks = hooks
    def _functions(self): return {id(entry): entry.function for entry in self._hooks}
    def __getitem__(self, key): return self._functions()[key]
    def __setitem__(self, key, function): raise TypeError("hooks are added with the register_ methods")
    def __delitem__(self, key): del self._hooks[list(self._functions()).index(key)]
    def __iter__(self): return iter(self._functions())
    def __len__(self): return len(self._hooks)


def _add_hook(hooks, entry, prepend):
    hooks.insert(0 if prepend else len(hooks), entry)
    return RemovableHandle(hooks, entry)


def _call_with_hooks(layer, args, kwargs):
    for hook in list(layer._before_hooks_):
        changed = hook.function(layer, args, kwargs) if hook.with_kwargs else hook.function(layer, args)
        if changed is not None and hook.with_kwargs:
            args, kwargs = changed
        elif changed is not None:
            args = changed if isinstance(changed, tuple) else (changed,)
    try:
        result = layer.forward(*args, **kwargs)
    except Exception:
        _run_after_hooks([hook for hook in layer._after_hooks_ if hook.always_call], layer, args, kwargs, None)
        raise
    return _run_after_hooks(list(layer._after_hooks_), layer, args, kwargs, result)


def _run_after_hooks(hooks, layer, args, kwargs, result):
    for hook in hooks:
        changed = hook.function(layer, args, kwargs, result) if hook.with_kwargs else hook.function(layer, args, result)
        if changed is not None:
            result = changed
    return result
