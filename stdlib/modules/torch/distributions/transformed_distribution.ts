"""The distribution of a function of a variable."""
from .distribution import Distribution
from .transforms import ComposeTransform
from .utils import _sum_rightmost


class TransformedDistribution(Distribution):
    def __init__(self, base_distribution, transforms, validate_args: bool | None = None):
        self.transforms = list(transforms) if isinstance(transforms, (list, tuple)) else [transforms]
        self._whole = ComposeTransform(self.transforms)
        self.base_dist = base_distribution
        self.has_rsample = base_distribution.has_rsample
        sizes = base_distribution.batch_shape + base_distribution.event_shape
        kept = len(sizes) - max(len(base_distribution.event_shape), self._whole.event_dim)
        super().__init__(sizes[:kept], sizes[kept:], validate_args)

    def expand(self, batch_shape): return TransformedDistribution(self.base_dist.expand(batch_shape), self.transforms)
    def sample(self, sample_shape=()): return self._whole(self.base_dist.sample(sample_shape)).detach()
    def rsample(self, sample_shape=()): return self._whole(self.base_dist.rsample(sample_shape))
    def cdf(self, value): return (self.base_dist.cdf(self._whole.inv(value)) - 0.5) * self._whole.sign + 0.5
    def icdf(self, value): return self._whole(self.base_dist.icdf((value - 0.5) * self._whole.sign + 0.5))

    def log_prob(self, value):
        x, rank = self._whole._inv_call(value), len(self.event_shape)
        base = _sum_rightmost(self.base_dist.log_prob(x), rank - len(self.base_dist.event_shape))
        return base - _sum_rightmost(self._whole.log_abs_det_jacobian(x, value), rank - self._whole.event_dim)
