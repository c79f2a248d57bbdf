"""The rules of the primitives that only move elements: views, copies, indexing and writes."""
from ..._support import _ADD, _MULTIPLY, _NATURAL, _REPLACE, _iota, _wrap
from ...nn.functional._padding import _pad_constant


def of_select(g, out, x, dim, index):
    """A piece, as `joined` takes it."""
    if g is None:
        return None
    at = _wrap(dim, x)
    return at, index + x.size(at) if index < 0 else int(index), 1, g.unsqueeze(at)


def of_slice(g, out, x, dim, start, stop, step):
    if g is None:
        return None
    at = _wrap(dim, x)
    first = 0 if start is None else max(start + x.size(at), 0) if start < 0 else min(int(start), x.size(at))
    return at, first, 1 if step is None else int(step), g


def of_permute(index, g, out, x, dims):
    order = [_wrap(each, x) for each in dims]
    return _ops.tensor.permute(g, tuple([order.index(each) for each in range(len(order))]))


def of_unsqueeze(index, g, out, x, dim): return _ops.tensor.select(g, dim, 0)
def of_expand(index, g, out, x, sizes): return g
def of_try_view(index, g, out, x, sizes): return g.reshape(x.shape)
def of_convert(index, g, *operands): return g


def of_diagonal(index, g, out, x):
    rows, columns = _iota(x.size(-2), g).unsqueeze(1), _iota(x.size(-1), g)
    return _pad_constant(g, g.dim() - 1, 0, x.size(-1) - g.size(-1), 0).unsqueeze(-2).where(rows == columns, 0)


def of_unfold(index, g, out, x, dim, size, step):
    """Each run of `step` elements of the windows tiles the dimension once."""
    if x.dim() == 0 or size == 0:
        return g.sum().expand(x.shape)
    at = _wrap(dim, x)
    windows, length = g.movedim(-1, at + 1), x.size(at)
    stride = step if out.size(at) > 1 else size
    total = g.new_zeros(())
    for start in range(0, size, stride):
        run = windows.narrow(at + 1, start, min(stride, size - start))
        tiles = _pad_constant(run, at + 1, 0, stride - run.size(at + 1), 0).flatten(at, at + 1)
        placed = _pad_constant(tiles, at, start, length - start - tiles.size(at), 0)
        total = placed if start == 0 else total + placed
    return total


def _as_real(x): return x.view_as_real() if x.is_complex() else x
def _like(g, x): return g.contiguous().view_as_complex() if x.is_complex() else g
def _extent(x): return x.storage_offset() + sum([(x.size(dim) - 1) * x.stride(dim) for dim in range(x.dim())]) + 1


def of_reinterpret(index, g, out, x, dtype):
    if x.is_complex():
        return g.unflatten(-1, (-1, 2)).contiguous().view_as_complex()
    return g.view_as_real().flatten(-2)


def _placed(storage, x, first): return storage.as_strided(x.shape, x.stride(), x.storage_offset() - first)


def of_view_storage(index, g, out, x, *settings):
    """Elements of either that share a place in the storage share its gradient."""
    view, base = _as_real(out), _as_real(x)
    if view.numel() == 0 or base.numel() == 0:
        return x.new_zeros(())
    first = min(view.storage_offset(), base.storage_offset())
    places = _iota(max(_extent(view), _extent(base)) - first, g)
    own = (_placed(places, base, first),)
    sums = _ops.tensor.spread(_as_real(g), places.shape, 0, (_placed(places, view, first),), _NATURAL)
    if not base.is_contiguous():
        sums = sums / _ops.tensor.spread(sums.new_ones(()), places.shape, 0, own, _NATURAL).clamp_min(1)
    return _like(_ops.tensor.take(sums, 0, own, _NATURAL), x)


def of_overwrite(index, g, out, x, part):
    """Of a base, one of whose views has been given new elements."""
    base, view = _as_real(x), _as_real(part)
    if base.numel() == 0:
        return g if index == 0 else part.new_zeros(())
    first = base.storage_offset()
    storage = base.new_zeros(_extent(base) - first)
    _placed(storage, base, first).copy_(_as_real(g))
    if index == 1:
        return _like(_placed(storage, view, first), part)
    _placed(storage, view, first).zero_()
    return _like(_placed(storage, base, first), x)


def of_assign(index, g, out, target, source): return g.new_zeros(()) if index == 0 else g


def of_cat(index, g, out, dim, *parts):
    own = parts[index - 1]
    if own.numel() == 0:
        return g.new_zeros(())
    return g.narrow(dim, sum([part.size(dim) for part in parts[:index - 1] if part.numel()]), own.size(dim))


def of_take(index, g, out, x, first, bounds, *indices): return _ops.tensor.spread(g, x.shape, first, indices, bounds)


def of_spread(index, g, out, values, sizes, first, bounds, *indices): return _ops.tensor.take(g, first, indices, bounds)


def of_put(index, g, out, target, first, bounds, values, combine, *indices):
    if index != 0:
        return _ops.tensor.take(g, first, indices, bounds)
    if combine == _ADD:
        return g
    kept = g.clone()
    _ops.tensor.put(kept, first, indices, bounds, 0, _REPLACE)
    return kept


def of_combine(index, g, out, old, first, bounds, values, combine, *indices):
    """Of a `put` that multiplies, or that keeps an extreme."""
    given = _ops.tensor.take(old, first, indices, bounds).detach().clone().copy_(values)

    def there(whole): return whole if index == 0 else _ops.tensor.take(whole, first, indices, bounds)
    def counted(own, others): return _ops.tensor.spread(others.to(g.dtype), old.shape, first, indices, bounds) + own

    factor = old if index == 0 else given
    if combine == _MULTIPLY:
        product = old.masked_fill(old == 0, 1)
        _ops.tensor.put(product, first, indices, bounds, given.masked_fill(given == 0, 1), combine)
        others = there(product) / factor.masked_fill(factor == 0, 1)
        return (there(g) * others.conj()).where(there(counted(old == 0, given == 0)) == (factor == 0), 0)
    extreme = old.detach().clone()
    _ops.tensor.put(extreme, first, indices, bounds, given.detach(), combine)
    ties = counted(old == extreme, given == _ops.tensor.take(extreme, first, indices, bounds))
    return there(g / ties).where(factor == there(extreme), 0)
