"""Poisson's distribution of counts."""
from .._random import poisson
from . import constraints
from .distribution import Distribution
from .utils import broadcast_all


class Poisson(Distribution):
    def __init__(self, rate, validate_args: bool | None = None):
        self.rate = broadcast_all(rate)[0]
        super().__init__(self.rate.shape, (), validate_args)

    @property
    def support(self): return constraints.nonnegative_integer

    @property
    def mean(self): return self.rate

    @property
    def mode(self): return self.rate.floor()

    variance = mean

    def _parameters(self): return {"rate": (self.rate, constraints.nonnegative)}
    def sample(self, sample_shape=()): return poisson(self.rate.expand(self._extended_shape(sample_shape)))
    def log_prob(self, value): return self._validate_sample(value).xlogy(self.rate) - self.rate - (value + 1).lgamma()
