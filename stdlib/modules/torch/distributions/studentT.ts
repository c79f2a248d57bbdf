"""Student's t distribution."""
import math

from . import constraints
from .chi2 import Chi2
from .distribution import _LocationAndScale
from .utils import broadcast_all


class StudentT(_LocationAndScale):
    def __init__(self, df, loc=0.0, scale=1.0, validate_args: bool | None = None):
        self.df, centre, spread = broadcast_all(df, loc, scale)
        super().__init__(centre, spread, validate_args)

    @property
    def mean(self): return self.loc.where(self.df > 1, math.nan)

    @property
    def variance(self):
        return (self.scale.square() * self.df / (self.df - 2)).where(self.df > 2, math.inf).where(self.df > 1, math.nan)

    def _parameters(self): return {"df": (self.df, constraints.positive), **super()._parameters()}

    def _log_total(self):
        return self.scale.log() + (self.df * math.pi).log() / 2 + (self.df / 2).lgamma() - ((self.df + 1) / 2).lgamma()

    def log_prob(self, value):
        return -(self.df + 1) / 2 * (self._standardised(value).square() / self.df).log1p() - self._log_total()

    def entropy(self):
        return (self.df + 1) / 2 * (((self.df + 1) / 2).digamma() - (self.df / 2).digamma()) + self._log_total()

    def rsample(self, sample_shape=()):
        normal = self._blank(sample_shape).normal_()
        return self.loc + self.scale * normal * (Chi2(self.df, False).rsample(sample_shape) / self.df).rsqrt()
