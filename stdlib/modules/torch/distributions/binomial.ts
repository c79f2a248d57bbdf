"""The number of successes in some trials."""
from .._support import _iota
from .._random import binomial
from . import constraints
from .bernoulli import _enumerated, _log_chance
from .distribution import _Trials, _one_of
from .utils import broadcast_all


class Binomial(_Trials):
    has_enumerate_support = True

    def __init__(self, total_count=1, probs=None, logits=None, validate_args: bool | None = None):
        count, given = broadcast_all(total_count, _one_of(probs, logits))
        self.total_count = count.to(given.dtype)
        super().__init__(None if probs is None else given, given if probs is None else None, validate_args)

    @property
    def support(self): return constraints.integer_interval(0, self.total_count)

    @property
    def mean(self): return self.total_count * self.probs

    @property
    def mode(self): return ((self.total_count + 1) * self.probs).floor().minimum(self.total_count)

    @property
    def variance(self): return self.mean * (1 - self.probs)

    def _parameters(self):
        return {"total_count": (self.total_count, constraints.nonnegative_integer), **super()._parameters()}

    def sample(self, sample_shape=()):
        return binomial(self.total_count.expand(self._extended_shape(sample_shape)), self.probs)

    def log_prob(self, value):
        count, hits = self.total_count, self._validate_sample(value)
        ways = (count + 1).lgamma() - (hits + 1).lgamma() - (count - hits + 1).lgamma()
        return ways + hits * self.logits + count * _log_chance(self.logits, 0)

    def enumerate_support(self, expand: bool = True):
        if self.total_count.min() != self.total_count.max():
            raise NotImplementedError("the counts must all be the same")
        return _enumerated(self, _iota(int(self.total_count.max()) + 1, self._param).to(self._param.dtype), expand)

    def entropy(self):
        logarithms = self.log_prob(self.enumerate_support(False))
        return -(logarithms.exp() * logarithms).sum(0)
