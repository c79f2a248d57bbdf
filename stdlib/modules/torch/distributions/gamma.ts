"""The gamma distribution."""
from .._creation import as_tensor
from .._dtypes import finfo
from .._random import _standard_gamma
from . import constraints
from .distribution import Distribution
from .utils import broadcast_all


class Gamma(Distribution):
    has_rsample = True

    def __init__(self, concentration, rate, validate_args: bool | None = None):
        self.concentration, self.rate = broadcast_all(concentration, rate)
        super().__init__(self.rate.shape, (), validate_args)

    @property
    def support(self): return constraints.nonnegative

    @property
    def mean(self): return self.concentration / self.rate

    @property
    def mode(self): return ((self.concentration - 1) / self.rate).clamp_min(0)

    @property
    def variance(self): return self.concentration / self.rate.square()

    def _parameters(self):
        return {"concentration": (self.concentration, constraints.positive), "rate": (self.rate, constraints.positive)}

    def cdf(self, value): return self.concentration.igamma(self.rate * self._validate_sample(value))

    def rsample(self, sample_shape=()):
        drawn = _standard_gamma(self.concentration.expand(self._extended_shape(sample_shape)))
        return (drawn / self.rate).clamp_min(finfo(drawn.dtype).tiny)

    def log_prob(self, value):
        x, shape = self._validate_sample(as_tensor(value, self.rate.dtype)), self.concentration
        return shape.xlogy(self.rate) + (shape - 1).xlogy(x) - self.rate * x - shape.lgamma()

    def entropy(self):
        shape = self.concentration
        return shape - self.rate.log() + shape.lgamma() + (1 - shape) * shape.digamma()
