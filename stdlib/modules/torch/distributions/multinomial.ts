"""How often each class is chosen in some trials."""
from . import constraints
from .categorical import _OverClasses


class Multinomial(_OverClasses):
    def __init__(self, total_count: int = 1, probs=None, logits=None, validate_args: bool | None = None):
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    @property
    def support(self): return constraints.independent(constraints.interval(0, self.total_count), 1)

    @property
    def mean(self): return self.probs * self.total_count

    @property
    def variance(self): return self.mean * (1 - self.probs)

    def expand(self, batch_shape):
        return Multinomial(self.total_count, None, self.logits.expand(tuple(batch_shape) + (-1,)))

    def sample(self, sample_shape=()):
        return self._marked(self._categorical.sample((self.total_count,) + tuple(sample_shape))).sum(0)

    def log_prob(self, value):
        counts = self._validate_sample(value)
        return (counts.sum(-1) + 1).lgamma() + (
            (self.logits * counts).masked_fill(counts == 0, 0) - (counts + 1).lgamma()
        ).sum(-1)
