"""Dropping a whole residual branch while training."""
from torch import Tensor, nn


def stochastic_depth(input: Tensor, p: float, mode: str, training: bool = True):
    if not 0 <= p <= 1 or mode not in ("batch", "row"):
        raise ValueError(f"p must be between 0 and 1 and the mode 'batch' or 'row', but they are {p} and {mode!r}")
    if not training or p == 0:
        return input
    kept = input.new_empty((input.size(0) if mode == "row" else 1,) + (1,) * (input.dim() - 1)).bernoulli_(1 - p)
    return input * (kept / (1 - p) if p < 1 else kept)


class StochasticDepth(nn.Module):
    def __init__(self, p: float, mode: str):
        super().__init__()
        self.p, self.mode = p, mode

    def forward(self, input: Tensor): return stochastic_depth(input, self.p, self.mode, self.training)
    def extra_repr(self): return f"p={self.p}, mode={self.mode}"
