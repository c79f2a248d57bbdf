"""The number of failures before a success."""
from .._dtypes import finfo
from . import constraints
from .bernoulli import _log_chance
from .distribution import _Trials


class Geometric(_Trials):
    @property
    def support(self): return constraints.nonnegative_integer

    @property
    def mean(self): return 1 / self.probs - 1

    @property
    def mode(self): return self.probs * 0

    @property
    def variance(self): return self.mean / self.probs

    def log_prob(self, value):
        return (self._validate_sample(value) * (-self.probs).log1p()).masked_fill(value == 0, 0) + self.probs.log()

    def entropy(self): return -_log_chance(self.logits, self.probs) / self.probs

    def sample(self, sample_shape=()):
        shares = self.probs.new_empty(self._extended_shape(sample_shape)).uniform_(finfo(self.probs.dtype).tiny, 1)
        return (shares.log() / (-self.probs.detach()).log1p()).floor()
