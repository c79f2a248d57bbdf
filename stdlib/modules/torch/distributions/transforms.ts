"""Invertible functions of single numbers, with the logarithms of their slopes."""
import math

from .._tensor import Tensor
from ..nn.functional._activation import softplus
from .utils import _sum_rightmost, clamp_probs, probs_to_logits


class Transform:
    bijective = True

    def __init__(self, cache_size: int = 0):
        self._cache_size = cache_size
        self._latest = None
        self.event_dim = 0

    @property
    def inv(self): return _InverseTransform(self)

    @property
    def sign(self): return 1

    def __repr__(self): return f"{type(self).__name__}()"

    def __call__(self, x):
        y = self._call(x)
        self._latest = (x, y) if self._cache_size else None
        return y

    def _inv_call(self, y):
        return self._latest[0] if self._latest is not None and self._latest[1] is y else self._inverse(y)


class _InverseTransform(Transform):
    def __init__(self, transform):
        super().__init__()
        self._forward = transform
        self.event_dim = transform.event_dim

    @property
    def inv(self): return self._forward

    @property
    def sign(self): return self._forward.sign

    def _call(self, x): return self._forward._inv_call(x)
    def _inverse(self, y): return self._forward(y)
    def log_abs_det_jacobian(self, x, y): return -self._forward.log_abs_det_jacobian(y, x)


class ExpTransform(Transform):
    def _call(self, x): return x.exp()
    def _inverse(self, y): return y.log()
    def log_abs_det_jacobian(self, x, y): return x


class SigmoidTransform(Transform):
    def _call(self, x): return clamp_probs(x.sigmoid())
    def _inverse(self, y): return probs_to_logits(y, True)
    def log_abs_det_jacobian(self, x, y): return -softplus(-x) - softplus(x)


class TanhTransform(Transform):
    def _call(self, x): return x.tanh()
    def _inverse(self, y): return y.atanh()
    def log_abs_det_jacobian(self, x, y): return 2 * (math.log(2) - x - softplus(-2 * x))


class SoftplusTransform(Transform):
    def _call(self, x): return softplus(x)
    def _inverse(self, y): return (-(-y).expm1()).log() + y
    def log_abs_det_jacobian(self, x, y): return -softplus(-x)


class AffineTransform(Transform):
    def __init__(self, loc, scale, event_dim: int = 0, cache_size: int = 0):
        super().__init__(cache_size)
        self.loc = loc
        self.scale = scale
        self.event_dim = event_dim

    @property
    def sign(self): return self.scale.sign() if isinstance(self.scale, Tensor) else 1 if self.scale > 0 else -1

    def _call(self, x): return self.loc + self.scale * x
    def _inverse(self, y): return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x, y):
        return _sum_rightmost((x.new_ones(x.shape) * self.scale).abs().log(), self.event_dim)


class ComposeTransform(Transform):
    def __init__(self, parts, cache_size: int = 0):
        super().__init__(cache_size)
        self.parts = _ops.static.forget(list(parts))
        self.event_dim = max([0] + [int(part.event_dim) for part in self.parts])

    @property
    def sign(self): return math.prod([part.sign for part in self.parts])

    def _call(self, x):
        for part in self.parts:
            x = part(x)
        return x

    def _inverse(self, y):
        for part in self.parts[::-1]:
            y = part._inv_call(y)
        return y

    def log_abs_det_jacobian(self, x, y):
        total = x.new_zeros(x.shape[:x.dim() - self.event_dim])
        for part in self.parts:
            image = y if part is self.parts[-1] else part(x)
            total, x = (
                total + _sum_rightmost(part.log_abs_det_jacobian(x, image), self.event_dim - part.event_dim),
                image,
            )
        return total
