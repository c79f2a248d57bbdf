"""The distribution on [0, 1] whose density is proportional to p^x (1 - p)^(1 - x).

Near p = 0.5 its closed forms are 0/0, so between the two limits a series takes their place.
"""
import math

from . import constraints
from .bernoulli import _log_chance
from .distribution import _Trials
from .utils import clamp_probs


class ContinuousBernoulli(_Trials):
    has_rsample = True

    def __init__(self, probs=None, logits=None, lims: tuple = (0.499, 0.501), validate_args: bool | None = None):
        self._lims = lims
        super().__init__(probs, logits, validate_args)
        self._param = self._param if self._is_logits else clamp_probs(self._param)

    @property
    def probs(self): return clamp_probs(self._param.sigmoid()) if self._is_logits else self._param

    @property
    def support(self): return constraints.unit_interval

    def _is_stable(self): return (self.probs <= self._lims[0]) | (self.probs > self._lims[1])

    def _stable_probs(self):
        """Those for which the closed forms are not used are replaced, so that no NaN arises."""
        return self.probs.where(self._is_stable(), self._lims[0])

    def _slope(self): return self._stable_probs().log() - (-self._stable_probs()).log1p()

    def _log_normaliser(self):
        p, square = self._stable_probs(), (self.probs - 0.5).square()
        gap = (-2 * p.where(p <= 0.5, 0)).log1p().where(p <= 0.5, (2 * p.where(p >= 0.5, 1) - 1).log())
        return (self._slope().abs().log() - gap).where(
            self._is_stable(), math.log(2) + (4 / 3 + 104 / 45 * square) * square
        )

    @property
    def mean(self):
        p, x = self._stable_probs(), self.probs - 0.5
        return (p / (2 * p - 1) - 1 / self._slope()).where(self._is_stable(), 0.5 + (1 / 3 + 16 / 45 * x * x) * x)

    @property
    def variance(self):
        p, square = self._stable_probs(), (self.probs - 0.5).square()
        closed = p * (p - 1) / (1 - 2 * p).square() + 1 / self._slope().square()
        return closed.where(self._is_stable(), 1 / 12 - (1 / 15 - 128 / 945 * square) * square)

    def rsample(self, sample_shape=()):
        return self.icdf(self._param.new_empty(self._extended_shape(sample_shape)).uniform_())

    def log_prob(self, value): return _log_chance(self.logits, self._validate_sample(value)) + self._log_normaliser()

    def entropy(self):
        return self.mean * ((-self.probs).log1p() - self.probs.log()) - self._log_normaliser() - (-self.probs).log1p()

    def cdf(self, value):
        p, x = self._stable_probs(), self._validate_sample(value)
        closed = (p ** x * (1 - p) ** (1 - x) + p - 1) / (2 * p - 1)
        return closed.where(self._is_stable(), x).masked_fill(x <= 0, 0).masked_fill(x >= 1, 1)

    def icdf(self, value):
        p = self._stable_probs()
        return (((value * (2 * p - 1) - p).log1p() - (-p).log1p()) / self._slope()).where(self._is_stable(), value)
