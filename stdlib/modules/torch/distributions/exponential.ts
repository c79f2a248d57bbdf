"""The exponential distribution."""
from . import constraints
from .distribution import Distribution
from .utils import broadcast_all


class Exponential(Distribution):
    has_rsample = True

    def __init__(self, rate, validate_args: bool | None = None):
        self.rate = broadcast_all(rate)[0]
        super().__init__(self.rate.shape, (), validate_args)

    @property
    def support(self): return constraints.nonnegative

    @property
    def mean(self): return self.rate.reciprocal()

    @property
    def mode(self): return self.rate * 0

    @property
    def variance(self): return self.rate ** -2

    def _parameters(self): return {"rate": (self.rate, constraints.positive)}

    def rsample(self, sample_shape=()):
        return self.rate.new_empty(self._extended_shape(sample_shape)).exponential_() / self.rate

    def log_prob(self, value): return self.rate.log() - self.rate * self._validate_sample(value)
    def cdf(self, value): return 1 - (-self.rate * self._validate_sample(value)).exp()
    def icdf(self, value): return -(-value).log1p() / self.rate
    def entropy(self): return 1 - self.rate.log()
