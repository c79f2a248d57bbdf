"""What a backward pass does between the rules. None stands for a gradient that nothing has flowed into."""
from ..._support import _as
from ..._tensor import Tensor
from ...nn.functional._padding import _pad_constant


def _fitted(g: Tensor, like):
    """Undoes broadcasting, promotion and a move between devices."""
    part = g.real if g.dtype.is_complex and not like.dtype.is_complex else g
    sizes, extra = _ops.tensor.sizes(like), part.dim() - like.dim()
    summed = [dim for dim in range(part.dim()) if dim < extra or sizes[dim - extra] == 1 and part.size(dim) != 1]
    if summed:
        part = _ops.tensor.sum(part, tuple(summed))
        part = part.view(_ops.tensor.sizes(part)[max(extra, 0):])
    part = _as(part, like.dtype)
    if _ops.tensor.device(part) != _ops.tensor.device(like):
        part = part.to(like.device)
    return part if _ops.tensor.sizes(part) == sizes else part.expand(sizes)


def added(total, g, like):
    if g is None:
        return total
    return _fitted(g, like) if total is None else total + _fitted(g, like)


def flow(total, like, rule, index, g, *operands):
    return total if g is None else added(total, rule(index, g, *operands), like)


def _tensor(value: Tensor): return value
def _int(value: int): return value


def _spaced(g, dim, step):
    if step == 1 or g.size(dim) <= 1:
        return g
    spread = _pad_constant(g.unsqueeze(dim + 1), dim + 1, 0, step - 1, 0).flatten(dim, dim + 1)
    return spread.narrow(dim, 0, spread.size(dim) - step + 1)


def _gap(like, dim, length):
    return [like.new_zeros(like.shape[:dim] + (length,) + like.shape[dim + 1:])] if length else []


def joined(total, pieces, like):
    """Each piece is a dimension, a start, a step and a gradient. Those that do not overlap share one `cat`."""
    rows = []
    for at in range(len(pieces) - 1, -1, -1):
        piece = pieces[at]
        if piece is None:
            continue
        dim, start = _int(piece[0]), _int(piece[1])
        g = _spaced(_tensor(piece[3]), dim, _int(piece[2]))
        if not rows or rows[-1][-1][0] != dim or rows[-1][-1][2] > start:
            rows.append([])
        rows[-1].append((dim, start, start + g.size(dim), g))
    result = total
    for row in rows:
        dim, end, parts = row[0][0], 0, []
        for _, start, stop, g in row:
            parts += _gap(like, dim, start - end) + [g]
            end = stop
        parts += _gap(like, dim, like.size(dim) - end)
        result = added(result, parts[0] if len(parts) == 1 else _ops.tensor.cat(dim, tuple(parts)), like)
    return result


def hooked(g, hooks):
    result = _ops.static.forget(g)
    for entry in () if g is None else list(hooks):
        changed = entry[0](result)
        if changed is not None and (changed.shape != result.shape or changed.dtype is not result.dtype):
            raise RuntimeError("a hook has changed the size or the dtype of a gradient")
        result = result if changed is None else changed
    return result


def laid_out(g, like):
    """A tensor's `grad` lies in memory as it does."""
    if g is None or g.stride() == like.stride():
        return g
    return _ops.tensor.convert(g, g.dtype, _ops.tensor.sizes(g), _ops.tensor.strides(like))


def accumulated(old, g):
    if old is None:
        return g.clone()
    return old + g if _ops.mode.tracks_gradients() else old.add_(g)


def function(gradients, outputs, operands):
    """The operands are the inputs, the context and the saved tensors."""
    at = [isinstance(each, Tensor) for each in operands].index(False)
    return operands[at]._differentiate(gradients, outputs, operands[:at], operands[at + 1:])


def picked(index, gradients): return gradients[index]
