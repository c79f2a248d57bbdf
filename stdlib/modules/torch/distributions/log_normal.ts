"""The distribution whose logarithm is normal."""
from . import constraints
from .distribution import _LocationAndScale
from .normal import Normal


class LogNormal(_LocationAndScale):
    @property
    def base_dist(self): return Normal(self.loc, self.scale, False)

    @property
    def support(self): return constraints.positive

    @property
    def mean(self): return (self.loc + self.scale.square() / 2).exp()

    @property
    def mode(self): return (self.loc - self.scale.square()).exp()

    @property
    def variance(self): return self.scale.square().expm1() * self.mean.square()

    def rsample(self, sample_shape=()): return self.base_dist.rsample(sample_shape).exp()
    def log_prob(self, value): return self.base_dist.log_prob(self._validate_sample(value).log()) - value.log()
    def cdf(self, value): return self.base_dist.cdf(value.log())
    def icdf(self, value): return self.base_dist.icdf(value).exp()
    def entropy(self): return self.base_dist.entropy() + self.loc
