"""Dropout as layers."""
from .. import functional as F
from ..functional._dropout import _check_chance
from .module import Module


class _DropoutNd(Module):
    def __init__(self, p: int | float = 0.5, inplace: bool = False):
        super().__init__()
        _check_chance(p)
        self.p = p
        self.inplace = inplace

    def extra_repr(self): return f"p={self.p}, inplace={self.inplace}"


class Dropout(_DropoutNd):
    def forward(self, input): return F.dropout(input, self.p, self.training, self.inplace)


class Dropout1d(_DropoutNd):
    def forward(self, input): return F.dropout1d(input, self.p, self.training, self.inplace)


class Dropout2d(_DropoutNd):
    def forward(self, input): return F.dropout2d(input, self.p, self.training, self.inplace)


class Dropout3d(_DropoutNd):
    def forward(self, input): return F.dropout3d(input, self.p, self.training, self.inplace)


class AlphaDropout(_DropoutNd):
    def forward(self, input): return F.alpha_dropout(input, self.p, self.training)


class FeatureAlphaDropout(_DropoutNd):
    def forward(self, input): return F.feature_alpha_dropout(input, self.p, self.training)
