"""A choice among a batch of distributions."""
from .distribution import Distribution


class MixtureSameFamily(Distribution):
    def __init__(self, mixture_distribution, component_distribution, validate_args: bool | None = None):
        if mixture_distribution.param_shape[-1:] != component_distribution.batch_shape[-1:]:
            raise ValueError(
                "the mixture must have a class for each of the components in the last dimension of their batch"
            )
        self.mixture_distribution = mixture_distribution
        self.component_distribution = component_distribution
        super().__init__(component_distribution.batch_shape[:-1], component_distribution.event_shape, validate_args)

    @property
    def mean(self): return self._averaged(self.component_distribution.mean)

    @property
    def variance(self):
        parts = self.component_distribution
        return self._averaged(parts.variance + (parts.mean - self.mean.unsqueeze(self._dim())).square())

    def __repr__(self): return f"MixtureSameFamily(\n  {self.mixture_distribution},\n  {self.component_distribution})"
    def _dim(self): return -1 - len(self.event_shape)
    def _over_events(self, values): return values.view(values.shape + (1,) * len(self.event_shape))
    def _averaged(self, values): return (self._over_events(self.mixture_distribution.probs) * values).sum(self._dim())
    def cdf(self, x): return self._averaged(self.component_distribution.cdf(x.unsqueeze(self._dim())))

    def log_prob(self, x):
        each = self.component_distribution.log_prob(x.unsqueeze(self._dim()))
        return (each + self.mixture_distribution.logits.log_softmax(-1)).logsumexp(-1)

    def sample(self, sample_shape=()):
        chosen = self._over_events(self.mixture_distribution.sample(sample_shape).unsqueeze(-1))
        return (
            self.component_distribution.sample(sample_shape).take_along_dim(chosen, self._dim()).select(self._dim(), 0)
        )
