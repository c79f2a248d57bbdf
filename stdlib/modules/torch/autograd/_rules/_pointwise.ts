"""The rules of the pointwise primitives. Either operand of a binary one may be a Python number."""
from ..._tensor import Tensor

_LOG_2 = 0.6931471805599453
_LOG_10 = 2.302585092994046
_TWO_BY_ROOT_PI = 1.1283791670955126


def _conj(value): return value.conj() if isinstance(value, Tensor) else value
def _like(value, g): return value if isinstance(value, Tensor) else g.new_full((), value)
def _nothing(index, g, *operands): return g.new_zeros(())


def of_add(index, g, out, a, b): return g
def of_sub(index, g, out, a, b): return g if index == 0 else -g
def of_neg(index, g, out, x): return -g
def of_mul(index, g, out, a, b): return g * _conj(b) if index == 0 else g * _conj(a)
def of_div(index, g, out, a, b): return g / _conj(b) if index == 0 else -g * _conj(a / b / b)
def of_fmod(index, g, out, a, b): return g if index == 0 else -g * _ops.tensor.trunc_divide(a, b)
def of_remainder(index, g, out, a, b): return g if index == 0 else -g * _ops.tensor.floor_divide(a, b)
def of_abs(index, g, out, x): return g * x.sign()
def of_where(index, g, out, test, a, b): return g.where(test, 0) if index == 1 else _ops.tensor.where(test, 0, g)


def of_pow(index, g, out, a, b):
    if index == 1:
        base = _like(a, g)
        return g * (out * base.to(out.dtype).log()).conj().masked_fill((base == 0) & (_like(b, g).real >= 0), 0)
    if not isinstance(b, Tensor):
        return g.new_zeros(()) if b == 0 else g * (b * _like(a, g) ** (b - 1)).conj()
    exponent = b.to(out.dtype)
    return (g * (exponent * a ** (exponent - 1)).conj()).masked_fill(b == 0, 0)


def _shared(g, winner, loser):
    """A tie gives each side half."""
    return (g / 2).where(_ops.tensor.eq(winner, loser), g).masked_fill(_ops.tensor.lt(winner, loser), 0)


def of_maximum(index, g, out, a, b): return _shared(g, a, b) if index == 0 else _shared(g, b, a)
def of_minimum(index, g, out, a, b): return _shared(g, b, a) if index == 0 else _shared(g, a, b)


def of_copysign(index, g, out, a, b):
    return g * (out / a).masked_fill(_like(a, g) == 0, 0) if index == 0 else g.new_zeros(())


def of_sqrt(index, g, out, x): return g / (2 * out.conj())
def of_rsqrt(index, g, out, x): return -0.5 * g * (out * out * out).conj()
def of_exp(index, g, out, x): return g * out.conj()
def of_exp2(index, g, out, x): return g * out.conj() * _LOG_2
def of_expm1(index, g, out, x): return g * (out.conj() + 1)
def of_log(index, g, out, x): return g / x.conj()
def of_log2(index, g, out, x): return g / (x.conj() * _LOG_2)
def of_log10(index, g, out, x): return g / (x.conj() * _LOG_10)
def of_log1p(index, g, out, x): return g / (x.conj() + 1)
def of_sigmoid(index, g, out, x): return g * ((1 - out) * out).conj()
def of_tanh(index, g, out, x): return g * (1 - out * out).conj()
def of_sin(index, g, out, x): return g * x.cos().conj()
def of_cos(index, g, out, x): return g * -x.sin().conj()
def of_tan(index, g, out, x): return g * (1 + out * out).conj()
def of_asin(index, g, out, x): return g * (1 - x * x).rsqrt().conj()
def of_acos(index, g, out, x): return g * -(1 - x * x).rsqrt().conj()
def of_atan(index, g, out, x): return g / (1 + x * x).conj()
def of_sinh(index, g, out, x): return g * x.cosh().conj()
def of_cosh(index, g, out, x): return g * x.sinh().conj()
def of_asinh(index, g, out, x): return g * (x * x + 1).rsqrt().conj()
def of_atanh(index, g, out, x): return g / (1 - x * x).conj()


def of_acosh(index, g, out, x):
    return g * ((x + 1).rsqrt() * (x - 1).rsqrt()).conj() if x.is_complex() else g * (x * x - 1).rsqrt()


def of_atan2(index, g, out, y, x):
    squared = _like(y * y + x * x, g)
    return (g * x if index == 0 else g * -y) * squared.reciprocal().masked_fill(squared == 0, 0)


def of_hypot(index, g, out, a, b): return g * (a / out) if index == 0 else g * (b / out)
def of_erf(index, g, out, x): return g * _TWO_BY_ROOT_PI * (-x * x).exp()
def of_erfc(index, g, out, x): return g * -_TWO_BY_ROOT_PI * (-x * x).exp()
def of_erfcx(index, g, out, x): return g * (2 * x * out - _TWO_BY_ROOT_PI)
def of_erfinv(index, g, out, x): return g * (out * out).exp() / _TWO_BY_ROOT_PI
def of_ndtri(index, g, out, x): return g * (out * out / 2).exp() * 2.5066282746310002
def of_lgamma(index, g, out, x): return g * x.digamma()
def of_digamma(index, g, out, x): return g * _trigamma(x)
def of_i0e(index, g, out, x): return g * (_ops.tensor.i1e(x) - x.sign() * out)
def of_i1e(index, g, out, x): return g * (_ops.tensor.i0e(x) - out * (x.sign() + 1 / x)).masked_fill(x == 0, 0.5)


def _trigamma(x):
    """The series behind `zeta` loses digits on the negative side, so that is reflected."""
    wide = x.double()
    far = _ops.tensor.zeta(2, wide.where(wide > 0, 1 - wide))
    return far.where(wide > 0, (3.141592653589793 / (wide * 3.141592653589793).sin()).square() - far).to(x.dtype)


def _only_second(index, name):
    if index == 0:
        raise NotImplementedError(f"the derivative for '{name}' is not implemented for its first operand")


def of_zeta(index, g, out, a, b):
    _only_second(index, "zeta")
    return g * -a * _ops.tensor.zeta(a + 1, b)


def of_igamma(index, g, out, a, x):
    _only_second(index, "igamma")
    return g * ((a - 1) * x.log() - x - a.lgamma()).exp()


def of_igammac(index, g, out, a, x): return -of_igamma(index, g, out, a, x)


of_sign = _nothing
of_floor = _nothing
of_ceil = _nothing
of_trunc = _nothing
of_round = _nothing
of_floor_divide = _nothing
of_trunc_divide = _nothing
