"""The rules of products, convolutions, pooled rows and transforms."""
from ..._support import _NATURAL, _iota
from ...nn.functional._convolution import _transposed
from ...nn.functional._padding import _pad_constant
from ...nn.functional._windows import _padded, _windows


def of_matmul(index, g, out, a, b):
    if index == 0:
        return g @ b.mH
    if b.dim() > 2:
        return a.mH @ g
    # One product sums over the batch too. Its left side is copied, and so is a result that does not lie as `b` does.
    rows, slopes = a.flatten(0, -2).conj(), g.flatten(0, -2)
    is_turned = b.stride(0) < b.stride(1) and slopes.numel() <= rows.numel() + b.numel()
    return (slopes.t() @ rows).t() if is_turned else rows.t() @ slopes


def of_convolve(index, g, out, x, weight, bias, stride, padding, dilation, groups):
    rank, kernel = weight.dim() - 2, weight.shape[2:]
    if index == 2:
        return g.sum((0,) + tuple(range(2, rank + 2)))
    if g.numel() == 0 or x.numel() == 0:
        return g.new_zeros(())
    if index == 0:
        reaches = [(kernel[at] - 1) * dilation[at] + 1 for at in range(rank)]
        unused = [(x.size(at + 2) + 2 * padding[at] - reaches[at]) % stride[at] for at in range(rank)]
        return _transposed(g, weight, None, stride, padding, unused, groups, dilation, rank)
    windows = _windows(_padded(x, padding), kernel, stride, dilation).unflatten(1, (groups, weight.size(1)))
    rows = windows.movedim(2, rank + 2).transpose(0, 1).flatten(rank + 2).flatten(1, rank + 1)
    slopes = g.transpose(0, 1).flatten(1).unflatten(0, (groups, weight.size(0) // groups))
    return (slopes @ rows).view(weight.shape)


def of_pool_rows(index, g, out, table, indices, offsets, has_end, pooling, weights, padding):
    if g.size(0) == 0:
        return g.new_zeros(())
    places = _iota(indices.size(0), g)
    bags = _ops.tensor.search(offsets.long(), places, True) - 1
    counts = (indices != padding) & (bags < g.size(0))
    members = (bags.clamp_max(g.size(0) - 1),)
    slopes = _ops.tensor.take(g, 0, members, _NATURAL).where(counts.unsqueeze(1), 0)
    if index != 0:
        return (slopes * table[indices]).sum(1)
    if weights is not None:
        slopes = slopes * weights.unsqueeze(1)
    elif pooling == 1:
        sizes = _ops.tensor.spread(counts.to(g.dtype), (g.size(0),), 0, members, _NATURAL)
        slopes = slopes / sizes.clamp_min(1)[members].unsqueeze(1)
    elif pooling == 2:
        ranks = places.unsqueeze(1).where((table[indices] == out[members]) & counts.unsqueeze(1), places.size(0))
        firsts = ranks.new_full(g.shape, places.size(0)).index_reduce(0, members[0], ranks, "amin")
        slopes = slopes.where(firsts[members] == places.unsqueeze(1), 0)
    return _ops.tensor.spread(slopes, table.shape, 0, (indices,), _NATURAL)


def of_fourier(index, g, out, x, inverse):
    return _ops.tensor.fourier(_pad_constant(g, g.dim() - 1, 0, x.size(-1) - g.size(-1), 0), not inverse)
