"""Lists and dicts, and the operators that they share with strings and tensors."""
import torch
from torch import Tensor

from ..._indexing import _read
from .._script import ScriptModule, _any
from ._strings import _bytes, _end, _text


def aten_len(x): return len(_bytes(x)) if isinstance(x, str) else len(x)
def aten_list(x): return [_text(bytes([byte])) for byte in _bytes(x)] if isinstance(x, str) else list(x)
def aten_dict(items=()): return dict(items)
def aten_keys(table: dict): return list(table)
def aten_values(table: dict): return list(table.values())
def aten_items(table: dict): return list(table.items())
def aten_get(table: dict, key, default=None): return table.get(key, default)
def aten_setdefault(table: dict, key, default): return table.setdefault(key, default)
def aten_update(table: dict, more: dict): table.update(more)
def aten_extend(items: list, more: list): items.extend(more)
def aten_insert(items: list, index: int, item): items.insert(index, item)
def aten_remove(items: list, item): items.remove(item)
def aten_reverse(items: list): items.reverse()
def aten_clear(container: list | dict): container.clear()
def aten_sorted(items: list): return sorted(items)
def aten_hash(x): return hash(x)
def aten_Delete(container: list | dict, key): del container[key]
def aten___contains__(container, item): return item in container
def aten_select(x, dim: int, index: int | None = None): return x[dim] if index is None else torch.select(x, dim, index)


def _child(layers, key):
    return layers._children_[key] if isinstance(key, str) else list(layers._children_.values())[key]


def aten___getitem__(x, key):
    if isinstance(x, ScriptModule):
        return _child(_any(x), key)
    return _text(bytes([_bytes(x)[key]])) if isinstance(x, str) else x[key]


def aten_popitem(table: dict):
    """Unlike Python's, it takes the oldest."""
    key = list(table)[0]
    return key, table.pop(key)


def aten_append(items: list, item):
    items.append(item)
    return items


def aten__set_item(container: list | dict, key, value):
    container[key] = value
    return container


def aten_pop(container: list | dict, key=-1, *default): return container.pop(key, *default)


def aten_copy(x, source: Tensor | None = None, non_blocking: bool = False):
    return x.copy() if source is None else x.clone().copy_(source)


def aten_count(x, item, start: int = 0, end: int = -1):
    return _bytes(x).count(_bytes(item), start, _end(end)) if isinstance(x, str) else x.count(item)


def aten_index(x, item, start: int = 0, end: int = -1):
    if isinstance(x, Tensor):
        picked = _read(x, tuple([slice(None) if index is None else index for index in item]))
        is_view = all([index is None or index.dim() == 0 for index in item])
        return picked.clone() if is_view else picked
    return _bytes(x).index(_bytes(item), start, _end(end)) if isinstance(x, str) else x.index(item)


def aten_slice(x, first: int | None = None, second: int | None = None, third: int | None = None, step: int = 1):
    """A tensor's bounds follow a dimension, and a list's come at once."""
    if isinstance(x, Tensor):
        return _ops.tensor.slice(x, 0 if first is None else first, second, third, step)
    return _text(_bytes(x)[first:second:third]) if isinstance(x, str) else x[first:second:third]


def aten_split(x, by=None, third: int | None = None):
    if isinstance(x, Tensor):
        return list(x.split(by, third or 0))
    return [_text(part) for part in _bytes(x).split(None if by is None else _bytes(by), -1 if third is None else third)]


def aten_sort(x, dim: int = -1, descending: bool = False, *, stable: bool | None = None):
    if isinstance(x, Tensor):
        return x.sort(dim, descending, stable=bool(stable))
    x.sort(reverse=isinstance(dim, bool) and dim)
    return None


def aten_sum(x, dim=None, keepdim: bool = False, **options):
    return torch.sum(x, dim, keepdim, **options) if isinstance(x, Tensor) else sum(x)


def aten_any(x, dim=None, keepdim: bool = False): return x.any(dim, keepdim) if isinstance(x, Tensor) else any(x)
def aten_all(x, dim=None, keepdim: bool = False): return x.all(dim, keepdim) if isinstance(x, Tensor) else all(x)


def aten_Size(sizes: list): return sizes
def aten_broadcast_shapes(a: list, b: list): return list(torch.broadcast_shapes(a, b))
def aten__size_if_not_equal(a: list, b: list): return None if a == b else a
def aten__list_with_default(sizes: list, defaults: list): return sizes


aten__infer_size = aten_broadcast_shapes
