"""The sum of the squares of normal variables."""
from . import constraints
from .gamma import Gamma


class Chi2(Gamma):
    def __init__(self, df, validate_args: bool | None = None): super().__init__(0.5 * df, 0.5, validate_args)
    def _parameters(self): return {"df": (self.df, constraints.positive)}

    @property
    def df(self): return self.concentration * 2
