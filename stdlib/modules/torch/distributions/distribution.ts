"""The base of all distributions."""
from .._grad_mode import no_grad
from .._size import Size
from .._tensor import Tensor
from . import constraints
from .utils import broadcast_all, logits_to_probs, probs_to_logits


class Distribution:
    has_rsample = False
    has_enumerate_support = False
    _validates_by_default = True

    def __init__(self, batch_shape=(), event_shape=(), validate_args: bool | None = None):
        self._batch_shape = Size(batch_shape)
        self._event_shape = Size(event_shape)
        self._validate_args = Distribution._validates_by_default if validate_args is None else validate_args
        if self._validate_args and _ops.mode.has_elements():
            for name, (value, constraint) in self._parameters().items():
                if not constraint.check(value).all():
                    raise ValueError(f"Expected parameter {name} of distribution {self!r} to satisfy the constraint "
                                     f"{constraint!r}, but found invalid values:\n{value}")

    @staticmethod
    def set_default_validate_args(value: bool): Distribution._validates_by_default = value

    def _parameters(self):
        """Under its name, each parameter with the constraint on it."""
        return {}

    def __repr__(self):
        shown = [
            f"{name}: {value if value.numel() == 1 else value.shape}" for name, (value, _) in self._parameters().items()
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    @property
    def batch_shape(self): return self._batch_shape

    @property
    def event_shape(self): return self._event_shape

    @property
    def support(self): return constraints.real

    @property
    def stddev(self): return self.variance.sqrt()

    @property
    def mean(self): raise NotImplementedError

    variance = mode = mean

    def rsample(self, sample_shape=()): raise NotImplementedError
    def log_prob(self, value): raise NotImplementedError
    def cdf(self, value): raise NotImplementedError
    def icdf(self, value): raise NotImplementedError
    def entropy(self): raise NotImplementedError
    def perplexity(self): return self.entropy().exp()
    def _extended_shape(self, sample_shape=()): return Size(tuple(sample_shape) + self._batch_shape + self._event_shape)

    def sample(self, sample_shape=()):
        with no_grad():
            return self.rsample(sample_shape)

    def expand(self, batch_shape):
        rank = len(self._batch_shape)
        given = {
            name: value.expand(tuple(batch_shape) + value.shape[rank:])
            for name, (value, _) in self._parameters().items()
        }
        return _ops.static.forget(type(self))(**given, validate_args=self._validate_args)

    def _validate_sample(self, value: Tensor):
        if not self._validate_args:
            return value
        if value.shape[value.dim() - len(self._event_shape):] != self._event_shape:
            raise ValueError(
                f"The right-most size of value must match event_shape: {value.shape} vs {self._event_shape}."
            )
        wanted = self._extended_shape()
        if any(
            [
                value.size(-at) != wanted[-at] and 1 not in (value.size(-at), wanted[-at])
                for at in range(1, min(value.dim(), len(wanted)) + 1)
            ]
        ):
            raise ValueError(f"Value is not broadcastable with batch_shape+event_shape: {value.shape} vs {wanted}.")
        if _ops.mode.has_elements() and not self.support.check(value).all():
            raise ValueError(f"Expected value argument to be within the support ({self.support!r}) of the distribution "
                             f"{self!r}, but found invalid values:\n{value}")
        return value


class _LocationAndScale(Distribution):
    has_rsample = True

    def __init__(self, loc, scale, validate_args: bool | None = None):
        self.loc, self.scale = broadcast_all(loc, scale)
        super().__init__(self.loc.shape, (), validate_args)

    def _parameters(self): return {"loc": (self.loc, constraints.real), "scale": (self.scale, constraints.positive)}
    def _standardised(self, value): return (self._validate_sample(value) - self.loc) / self.scale
    def _blank(self, sample_shape): return self.loc.new_empty(self._extended_shape(sample_shape))

    @property
    def mean(self): return self.loc

    mode = mean


def _one_of(probs, logits):
    if (probs is None) == (logits is None):
        raise ValueError("Either `probs` or `logits` must be specified, but not both.")
    return broadcast_all(logits if probs is None else probs)[0]


class _Trials(Distribution):
    """Its parameter is a chance of success, or the logarithm of the odds."""

    def __init__(self, probs=None, logits=None, validate_args: bool | None = None):
        self._is_logits = probs is None
        self._param = _one_of(probs, logits)
        super().__init__(self._param.shape, (), validate_args)

    def _parameters(self):
        return (
            {"logits": (self._param, constraints.real)}
            if self._is_logits
            else {"probs": (self._param, constraints.unit_interval)}
        )

    @property
    def probs(self): return logits_to_probs(self._param, True) if self._is_logits else self._param

    @property
    def logits(self): return self._param if self._is_logits else probs_to_logits(self._param, True)

    @property
    def param_shape(self): return self._param.shape
