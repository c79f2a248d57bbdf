"""A batch of distributions taken as one."""
from . import constraints
from .distribution import Distribution
from .utils import _sum_rightmost


class Independent(Distribution):
    def __init__(self, base_distribution, reinterpreted_batch_ndims: int, validate_args: bool | None = None):
        batch = base_distribution.batch_shape
        kept = len(batch) - reinterpreted_batch_ndims
        if kept < 0:
            raise ValueError(
                f"a batch of the size {batch} has no {reinterpreted_batch_ndims} dimensions to reinterpret"
            )
        self.base_dist = base_distribution
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.has_rsample = base_distribution.has_rsample
        super().__init__(batch[:kept], batch[kept:] + base_distribution.event_shape, validate_args)

    @property
    def support(self): return constraints.independent(self.base_dist.support, self.reinterpreted_batch_ndims)

    @property
    def mean(self): return self.base_dist.mean

    @property
    def mode(self): return self.base_dist.mode

    @property
    def variance(self): return self.base_dist.variance

    def __repr__(self): return f"Independent({self.base_dist}, {self.reinterpreted_batch_ndims})"
    def sample(self, sample_shape=()): return self.base_dist.sample(sample_shape)
    def rsample(self, sample_shape=()): return self.base_dist.rsample(sample_shape)
    def log_prob(self, value): return _sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)
    def entropy(self): return _sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def expand(self, batch_shape):
        count = self.reinterpreted_batch_ndims
        return Independent(self.base_dist.expand(tuple(batch_shape) + self.event_shape[:count]), count)
