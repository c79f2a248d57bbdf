"""The distribution of one trial."""
from .._support import _iota
from ..nn.functional._activation import logsigmoid
from . import constraints
from .distribution import _Trials


def _log_chance(logits, value): return logsigmoid(logits) - (1 - value) * logits


def _enumerated(distribution, values, expand):
    rank = len(distribution.batch_shape)
    each = values.view(values.shape[:1] + (1,) * rank + values.shape[1:])
    return each.expand(values.shape[:1] + distribution.batch_shape + values.shape[1:]) if expand else each


class Bernoulli(_Trials):
    has_enumerate_support = True

    @property
    def support(self): return constraints.boolean

    @property
    def mean(self): return self.probs

    @property
    def mode(self): return (self.probs > 0.5).to(self.probs.dtype).masked_fill(self.probs == 0.5, float("nan"))

    @property
    def variance(self): return self.probs * (1 - self.probs)

    def sample(self, sample_shape=()): return self.probs.detach().expand(self._extended_shape(sample_shape)).bernoulli()
    def log_prob(self, value): return _log_chance(self.logits, self._validate_sample(value))
    def entropy(self): return -_log_chance(self.logits, self.probs)

    def enumerate_support(self, expand: bool = True):
        return _enumerated(self, _iota(2, self._param).to(self._param.dtype), expand)
