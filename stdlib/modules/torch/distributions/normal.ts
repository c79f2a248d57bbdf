"""The normal distribution."""
import math

from .distribution import _LocationAndScale


class Normal(_LocationAndScale):
    @property
    def stddev(self): return self.scale

    @property
    def variance(self): return self.scale.square()

    def rsample(self, sample_shape=()): return self.loc + self._blank(sample_shape).normal_() * self.scale

    def log_prob(self, value):
        return -self._standardised(value).square() / 2 - self.scale.log() - math.log(math.tau) / 2

    def cdf(self, value): return 0.5 * (1 + (self._standardised(value) / math.sqrt(2)).erf())
    def icdf(self, value): return self.loc + self.scale * (2 * value - 1).erfinv() * math.sqrt(2)
    def entropy(self): return 0.5 + math.log(math.tau) / 2 + self.scale.log()
