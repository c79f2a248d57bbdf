"""The size of a normal variable whose mean is 0."""
import math

from . import constraints
from .distribution import Distribution
from .normal import Normal
from .utils import broadcast_all


class HalfNormal(Distribution):
    has_rsample = True

    def __init__(self, scale, validate_args: bool | None = None):
        self.scale = broadcast_all(scale)[0]
        super().__init__(self.scale.shape, (), validate_args)

    @property
    def base_dist(self): return Normal(0.0, self.scale, False)

    @property
    def support(self): return constraints.nonnegative

    @property
    def mean(self): return self.scale * math.sqrt(2 / math.pi)

    @property
    def mode(self): return self.scale * 0

    @property
    def variance(self): return self.scale.square() * (1 - 2 / math.pi)

    def _parameters(self): return {"scale": (self.scale, constraints.positive)}
    def rsample(self, sample_shape=()): return self.base_dist.rsample(sample_shape).abs()

    def log_prob(self, value):
        return (self.base_dist.log_prob(self._validate_sample(value)) + math.log(2)).where(value >= 0, -math.inf)

    def cdf(self, value): return 2 * self.base_dist.cdf(self._validate_sample(value)) - 1
    def icdf(self, value): return self.base_dist.icdf((value + 1) / 2)
    def entropy(self): return self.base_dist.entropy() - math.log(2)
