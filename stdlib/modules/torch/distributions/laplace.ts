"""Laplace's distribution."""
from .._dtypes import finfo
from .distribution import _LocationAndScale


class Laplace(_LocationAndScale):
    @property
    def variance(self): return 2 * self.scale.square()

    def _from_centred(self, share): return self.loc - self.scale * share.sign() * (-share.abs()).log1p()

    def rsample(self, sample_shape=()):
        return self._from_centred(self._blank(sample_shape).uniform_(finfo(self.loc.dtype).eps - 1, 1))

    def log_prob(self, value): return -(2 * self.scale).log() - self._standardised(value).abs()
    def icdf(self, value): return self._from_centred(2 * value - 1)
    def entropy(self): return 1 + (2 * self.scale).log()

    def cdf(self, value):
        z = self._standardised(value)
        return 0.5 - 0.5 * z.sign() * (-z.abs()).expm1()
