"""The beta distribution."""
from .._joining import stack
from . import constraints
from .dirichlet import Dirichlet
from .distribution import Distribution
from .utils import broadcast_all


class Beta(Distribution):
    has_rsample = True

    def __init__(self, concentration1, concentration0, validate_args: bool | None = None):
        self.concentration1, self.concentration0 = broadcast_all(concentration1, concentration0)
        self._dirichlet = Dirichlet(stack((self.concentration1, self.concentration0), -1), False)
        super().__init__(self.concentration1.shape, (), validate_args)

    @property
    def support(self): return constraints.unit_interval

    @property
    def mean(self): return self._dirichlet.mean[..., 0]

    @property
    def mode(self): return self._dirichlet.mode[..., 0]

    @property
    def variance(self): return self._dirichlet.variance[..., 0]

    def rsample(self, sample_shape=()): return self._dirichlet.rsample(sample_shape)[..., 0]
    def log_prob(self, value): return self._dirichlet.log_prob(stack((self._validate_sample(value), 1 - value), -1))
    def entropy(self): return self._dirichlet.entropy()

    def _parameters(self):
        return {
            "concentration1": (self.concentration1, constraints.positive),
            "concentration0": (self.concentration0, constraints.positive),
        }
