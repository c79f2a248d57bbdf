"""The uniform distribution."""
from . import constraints
from .distribution import Distribution
from .utils import broadcast_all


class Uniform(Distribution):
    has_rsample = True

    def __init__(self, low, high, validate_args: bool | None = None):
        self.low, self.high = broadcast_all(low, high)
        super().__init__(self.low.shape, (), validate_args)

    @property
    def support(self): return constraints.interval(self.low, self.high)

    @property
    def mean(self): return (self.low + self.high) / 2

    @property
    def mode(self): return self.high * float("nan")

    @property
    def variance(self): return (self.high - self.low).square() / 12

    def _parameters(self):
        return {"low": (self.low, constraints.less_than(self.high)), "high": (self.high, constraints.real)}

    def rsample(self, sample_shape=()):
        return self.icdf(self.low.new_empty(self._extended_shape(sample_shape)).uniform_())

    def log_prob(self, value):
        return (-self.entropy()).where((self.low <= self._validate_sample(value)) & (value < self.high), -1e999)

    def cdf(self, value): return ((self._validate_sample(value) - self.low) / (self.high - self.low)).clamp(0, 1)
    def icdf(self, value): return self.low + value * (self.high - self.low)
    def entropy(self): return (self.high - self.low).log()
