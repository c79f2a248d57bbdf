"""The choice of one of several classes."""
from .._support import _iota
from .._dtypes import finfo
from .._size import Size
from . import constraints
from .bernoulli import _enumerated
from .distribution import Distribution, _one_of
from .utils import probs_to_logits


class Categorical(Distribution):
    has_enumerate_support = True

    def __init__(self, probs=None, logits=None, validate_args: bool | None = None):
        given = _one_of(probs, logits)
        if given.dim() < 1:
            raise ValueError("the parameter must be at least one-dimensional")
        self._is_logits = probs is None
        self._param = given - given.logsumexp(-1, True) if probs is None else given / given.sum(-1, True)
        super().__init__(given.shape[:-1], (), validate_args)

    @property
    def probs(self): return self._param.softmax(-1) if self._is_logits else self._param

    @property
    def logits(self): return self._param if self._is_logits else probs_to_logits(self._param)

    @property
    def param_shape(self): return self._param.shape

    @property
    def support(self): return constraints.integer_interval(0, self._param.size(-1) - 1)

    @property
    def mean(self): return self._param.new_full(self.batch_shape, float("nan"))

    @property
    def mode(self): return self.probs.argmax(-1)

    variance = mean

    def entropy(self): return -(self.logits.clamp_min(finfo(self._param.dtype).min) * self.probs).sum(-1)

    def enumerate_support(self, expand: bool = True):
        return _enumerated(self, _iota(self._param.size(-1), self._param), expand)

    def _parameters(self):
        return (
            {"logits": (self._param, constraints.real_vector)}
            if self._is_logits
            else {"probs": (self._param, constraints.simplex)}
        )

    def sample(self, sample_shape=()):
        rows = self.probs.reshape(-1, self._param.size(-1))
        return rows.multinomial(Size(sample_shape).numel(), True).t().reshape(self._extended_shape(sample_shape))

    def log_prob(self, value):
        sizes = _ops.tensor.broadcast(self._validate_sample(value).shape, self.batch_shape)
        return self.logits.expand(sizes + (-1,)).gather(-1, value.long().expand(sizes).unsqueeze(-1)).select(-1, 0)


class _OverClasses(Distribution):
    """Its events have an element for each class."""

    def __init__(self, probs=None, logits=None, validate_args: bool | None = None):
        self._categorical = Categorical(probs, logits, False)
        super().__init__(self._categorical.batch_shape, self.param_shape[-1:], validate_args)

    @property
    def probs(self): return self._categorical.probs

    @property
    def logits(self): return self._categorical.logits

    @property
    def param_shape(self): return self._categorical.param_shape

    def _parameters(self): return self._categorical._parameters()

    def _marked(self, classes):
        return (classes.unsqueeze(-1) == _iota(self.param_shape[-1], self.probs)).to(self.probs.dtype)
