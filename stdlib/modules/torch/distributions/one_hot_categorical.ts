"""The choice of a class, as a vector with one 1."""
from .._support import _iota
from . import constraints
from .bernoulli import _enumerated
from .categorical import _OverClasses


class OneHotCategorical(_OverClasses):
    has_enumerate_support = True

    @property
    def support(self): return constraints.one_hot

    @property
    def mean(self): return self.probs

    @property
    def mode(self): return self._marked(self._categorical.mode)

    @property
    def variance(self): return self.probs * (1 - self.probs)

    def sample(self, sample_shape=()): return self._marked(self._categorical.sample(sample_shape))
    def log_prob(self, value): return self._categorical.log_prob(self._validate_sample(value).argmax(-1))
    def entropy(self): return self._categorical.entropy()

    def enumerate_support(self, expand: bool = True):
        return _enumerated(self, self._marked(_iota(self.param_shape[-1], self.probs)), expand)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    has_rsample = True

    def rsample(self, sample_shape=()): return self.sample(sample_shape) + (self.probs - self.probs.detach())
