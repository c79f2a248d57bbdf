"""Gumbel's distribution of maxima."""
import math

from .._dtypes import finfo
from .distribution import _LocationAndScale

_EULER = 0.5772156649015329


class Gumbel(_LocationAndScale):
    @property
    def mean(self): return self.loc + self.scale * _EULER

    @property
    def variance(self): return (self.scale * math.pi).square() / 6

    def cdf(self, value): return (-(-self._standardised(value)).exp()).exp()
    def icdf(self, value): return self.loc - self.scale * (-value.log()).log()
    def entropy(self): return self.scale.log() + (1 + _EULER)

    def rsample(self, sample_shape=()):
        limits = finfo(self.loc.dtype)
        return self.icdf(self._blank(sample_shape).uniform_() * (1 - limits.eps) + limits.tiny)

    def log_prob(self, value):
        z = self._standardised(value)
        return -z - (-z).exp() - self.scale.log()
