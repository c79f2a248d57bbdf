"""Dirichlet's distribution of shares."""
from .._support import _iota
from .._dtypes import finfo
from .._random import _standard_gamma
from .._tensor import Tensor
from . import constraints
from .distribution import Distribution


class Dirichlet(Distribution):
    has_rsample = True

    def __init__(self, concentration: Tensor, validate_args: bool | None = None):
        if concentration.dim() < 1:
            raise ValueError("`concentration` parameter must be at least one-dimensional.")
        self.concentration = concentration
        super().__init__(concentration.shape[:-1], concentration.shape[-1:], validate_args)

    @property
    def support(self): return constraints.simplex

    @property
    def mean(self): return self.concentration / self.concentration.sum(-1, True)

    @property
    def variance(self): return self.mean * (1 - self.mean) / (self.concentration.sum(-1, True) + 1)

    @property
    def mode(self):
        excess = (self.concentration - 1).clamp_min(0)
        corner = _iota(excess.size(-1), excess) == 0
        return (excess / excess.sum(-1, True)).where((self.concentration >= 1).any(-1, True), corner)

    def _parameters(self):
        return {"concentration": (self.concentration, constraints.independent(constraints.positive, 1))}

    def _log_total(self): return self.concentration.lgamma().sum(-1) - self.concentration.sum(-1).lgamma()
    def _mean_logarithms(self): return self.concentration.digamma() - self.concentration.sum(-1, True).digamma()

    def log_prob(self, value):
        return (self.concentration - 1).xlogy(self._validate_sample(value)).sum(-1) - self._log_total()

    def entropy(self): return self._log_total() - ((self.concentration - 1) * self._mean_logarithms()).sum(-1)

    def rsample(self, sample_shape=()):
        drawn = _standard_gamma(self.concentration.double().expand(self._extended_shape(sample_shape)))
        limits = finfo(self.concentration.dtype)
        return (drawn / drawn.sum(-1, True)).to(self.concentration.dtype).clamp(limits.tiny, 1 - limits.eps / 2)
