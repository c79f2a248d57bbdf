"""Distances as layers."""
from .. import functional as _F
from .module import Module


class CosineSimilarity(Module):
    def __init__(self, dim: int = 1, eps: float = 1e-08):
        super().__init__()
        self.dim = dim
        self.eps = eps

    def forward(self, x1, x2): return _F.cosine_similarity(x1, x2, self.dim, self.eps)


class PairwiseDistance(Module):
    def __init__(self, p: int | float = 2.0, eps: float = 1e-06, keepdim: bool = False):
        super().__init__()
        self.norm = p
        self.eps = eps
        self.keepdim = keepdim

    def forward(self, x1, x2): return _F.pairwise_distance(x1, x2, self.norm, self.eps, self.keepdim)
