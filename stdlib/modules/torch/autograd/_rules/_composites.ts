"""The rules of the composites whose parts would save too much, overflow, or differ from PyTorch at a kink."""
from ..._support import _NATURAL, _widened
from ...nn.functional._normalisation import _moments


def of_relu(index, g, out, x): return _ops.tensor.where(out <= 0, 0, g)
def of_clamp_min(index, g, out, x, low): return g.where(x >= low if index == 0 else x < low, 0)
def of_clamp_max(index, g, out, x, high): return g.where(x <= high if index == 0 else x > high, 0)
def of_hardtanh(index, g, out, x, low, high): return g.masked_fill((x <= low) | (x >= high), 0)
def of_hardsigmoid(index, g, out, x): return (g / 6).where((x > -3) & (x < 3), 0)
def of_hardswish(index, g, out, x): return (g * (x / 3 + 0.5)).where(x < 3, g).masked_fill(x <= -3, 0)
def of_elu(index, g, out, x, alpha, width): return g.where(x > 0, g * (alpha / width) * (x.clamp_max(0) / width).exp())
def of_softplus(index, g, out, x, beta, threshold): return g.where(x * beta > threshold, g * (x * beta).sigmoid())
def of_logsigmoid(index, g, out, x): return g * (-x).sigmoid()
def of_complex_abs(index, g, out, x): return g * x.sgn()


def of_silu(index, g, out, x):
    gate = x.sigmoid()
    return g * (gate * (1 + x * (1 - gate))).conj()


def of_mish(index, g, out, x):
    gate = x.exp().log1p().tanh()
    return g * (gate + x * x.sigmoid() * (1 - gate * gate))


def of_gelu(index, g, out, x, is_exact):
    if is_exact:
        return g * (0.5 * (1 + (x * 0.7071067811865476).erf()) + x * (-0.5 * x * x).exp() * 0.3989422804014327)
    gate = (0.7978845608028654 * (x + 0.044715 * (x * x * x))).tanh()
    return g * 0.5 * (1 + gate + x * (1 - gate * gate) * 0.7978845608028654 * (1 + 0.134145 * x * x))


def of_softmax(index, g, out, x, dim):
    weighted = _widened(g) * out
    return weighted - out * weighted.sum(dim, True)


def of_log_softmax(index, g, out, x, dim): return g - _widened(out).exp() * _widened(g).sum(dim, True)
def of_logsumexp(index, g, out, x): return g * (x - out).exp().conj()


def of_logaddexp(index, g, out, a, b, scale):
    return g / (1 + ((b - a if index == 0 else a - b).masked_fill(a == b, 0) * scale).exp()).conj()


def of_xlogy(index, g, out, x, y): return (g * y.log()).masked_fill((x == 0) & (y <= 0), 0) if index == 0 else g * x / y


def of_binary_entropy(index, g, out, x, target):
    return g * (x - target) / (x * (1 - x)).clamp_min(1e-12) if index == 0 else g * -x.logit()


def of_standardised(index, g, out, x, mean, scale, dims, eps):
    # The saved moments have no history, which a second derivative needs.
    if _ops.mode.records():
        mean, _, scale = _moments(x, dims, eps)
    unit = (x - mean) * scale
    return (g - g.mean(dims, True) - unit * (g * unit).mean(dims, True)) * scale


def of_root(index, g, out, x, order):
    """Of a sum of powers, whose slope is taken to be zero where they all are."""
    safe = out.masked_fill(out == 0, 1)
    return (g / (2 * safe) if order == 2 else g * safe ** (1 - order) / order).masked_fill(out == 0, 0)


def of_embedding(index, g, out, weight, indices, padding, scales):
    slopes = g if padding is None else g.masked_fill((indices == padding).unsqueeze(-1), 0)
    if scales:
        slopes = slopes / _ops.tensor.spread(g.new_ones(()), (weight.size(0), 1), 0, (indices,), _NATURAL)[indices]
    return _ops.tensor.spread(slopes, weight.shape, 0, (indices,), _NATURAL)


def of_sinc(index, g, out, x): return (g * (((x * 3.141592653589793).cos() - out) / x).conj()).masked_fill(x == 0, 0)
def of_log_ndtr(index, g, out, x): return g * 0.7978845608028654 / _ops.tensor.erfcx(x * -0.7071067811865476)


def of_gamma_sample(index, g, out, shape):
    """The sample moves so that its quantile stays the same."""
    a, x = shape.double(), out.double()
    step = 1e-5 * a.minimum(a.sqrt())
    rise = ((a + step).igamma(x) - (a - step).igamma(x)).where(x < a, (a - step).igammac(x) - (a + step).igammac(x))
    return g * -rise / (2 * step) / ((a - 1) * x.log() - x - a.lgamma()).exp()
