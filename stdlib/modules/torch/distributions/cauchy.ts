"""Cauchy's distribution."""
import math

from .distribution import _LocationAndScale


class Cauchy(_LocationAndScale):
    @property
    def mean(self): return self.loc.new_full(self.batch_shape, math.nan)

    @property
    def variance(self): return self.loc.new_full(self.batch_shape, math.inf)

    def rsample(self, sample_shape=()): return self.loc + self._blank(sample_shape).cauchy_() * self.scale
    def log_prob(self, value): return -math.log(math.pi) - self.scale.log() - self._standardised(value).square().log1p()
    def cdf(self, value): return self._standardised(value).atan() / math.pi + 0.5
    def icdf(self, value): return (math.pi * (value - 0.5)).tan() * self.scale + self.loc
    def entropy(self): return math.log(4 * math.pi) + self.scale.log()
