"""Subscripts. Ints, slices, None and `...` give a view; tensors, lists and bools then pick elements from that view."""
from ._dtypes import bool as _bool, uint8
from ._support import _REPLACE, _WRAPPING, _check, _element
from ._tensor import Tensor


def _is_mask(part): return part.dtype is _bool or part.dtype is uint8


def _parts(index):
    if isinstance(index, list) and len(index) < 32:
        # PyTorch takes a short list for a tuple if it holds more than numbers.
        for part in index:
            if part is None or part is ... or isinstance(part, (Tensor, slice, list, tuple)):
                return tuple(index)
    return index if isinstance(index, tuple) else (index,)


def _normal(part):
    if isinstance(part, (list, tuple, range, bool)):
        made = _ops.tensor.from_nested(list(part) if isinstance(part, range) else part, None)
        return made.long() if made.is_floating_point() else made
    return part


def _bound(value): return None if value is None else _as_index(value)


def _consumed(part):
    if isinstance(part, Tensor):
        return part.dim() if _is_mask(part) else 1
    return 0 if part is None or part is ... else 1


def _mask_indices(mask, view, dim):
    if mask.shape != view.shape[dim:dim + mask.dim()]:
        raise IndexError(
            f"The shape of the mask {list(mask.shape)} does not match that of the indexed tensor {list(view.shape)}"
        )
    return mask.nonzero(as_tuple=True)


def _locate(input, index):
    """The view that the basic parts give, with the dimensions of it that tensors index, and those tensors."""
    parts = _parts(index)
    spare = input.dim()
    for part in parts:
        spare -= _consumed(_normal(part))
    if spare < 0:
        raise IndexError(f"too many indices for tensor of dimension {input.dim()}")
    view = input
    dim = 0
    dims, tensors = (), ()
    for given in parts:
        part = _normal(given)
        if part is None:
            view = _ops.tensor.unsqueeze(view, dim)
            dim += 1
        elif part is ...:
            dim += spare
            spare = 0
        elif isinstance(part, slice):
            view = _ops.tensor.slice(view, dim, _bound(part.start), _bound(part.stop), _bound(part.step))
            dim += 1
        elif isinstance(part, int):
            view = _ops.tensor.select(view, dim, part)
        elif not isinstance(part, Tensor):
            if not hasattr(part, "__index__"):
                raise IndexError(
                    "only integers, slices, ellipsis, None and long, byte or bool tensors are valid indices"
                )
            view = _ops.tensor.select(view, dim, _as_index(part))
        elif _is_mask(part):
            if part.dim() == 0:
                view = _ops.tensor.unsqueeze(view, dim)
            for indices in _mask_indices(part.view(1) if part.dim() == 0 else part, view, dim):
                dims, tensors = dims + (dim,), tensors + (indices,)
                dim += 1
        elif part.dim() == 0 and not part.is_floating_point():
            view = _ops.tensor.select(view, dim, int(part))
        else:
            dims, tensors = dims + (dim,), tensors + (part,)
            dim += 1
    return view, dims, tensors


def _adjacent(view, dims):
    """The primitives index adjacent dimensions. As in PyTorch, those that are not go to the front."""
    if dims[-1] - dims[0] < len(dims):
        return view, dims[0]
    return view.movedim(dims, tuple(range(len(dims)))), 0


def _read(input, index):
    view, dims, tensors = _locate(input, index)
    if not dims:
        return input.view(input.shape) if view is input else view
    source, first = _adjacent(view, dims)
    return _ops.tensor.take(source, first, tensors, _WRAPPING)


def _without_leading_ones(value, rank):
    while value.dim() > rank and value.size(0) == 1:
        value = _ops.tensor.select(value, 0, 0)
    return value


def _write(target, index, value, combine):
    view, dims, tensors = _locate(target, index)
    if not dims:
        given = _without_leading_ones(value, view.dim()) if isinstance(value, Tensor) else value
        view.copy_(view + given if combine != _REPLACE else given)
    else:
        destination, first = _adjacent(view, dims)
        if isinstance(value, Tensor):
            _check(
                value.dtype is target.dtype or value.dim() == 0,
                "Index put requires the source and destination dtypes match",
            )
        given = _without_leading_ones(value, 0) if isinstance(value, Tensor) else _element(value, target.dtype)
        _ops.tensor.put(destination, first, tensors, _WRAPPING, given, combine)
    if isinstance(value, Tensor) and value.requires_grad and _ops.mode.tracks_gradients():
        target._note_history()


def _assign(target, index, value):
    # One mask and one value need no list of places, so this can be fused.
    if isinstance(index, Tensor) and index.dtype is _bool and 0 < index.dim() <= target.dim():
        if index.shape == target.shape[:index.dim()] and not (isinstance(value, Tensor) and value.dim() > 0):
            target.masked_fill_(index.view(index.shape + (1,) * (target.dim() - index.dim())), value)
            return
    _write(target, index, value, _REPLACE)
