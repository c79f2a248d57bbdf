"""Batch normalisation."""
from ..._creation import tensor as _tensor, zeros as _zeros
from .. import functional as _F
from ._parts import _parameter_if, _reset_affine
from .module import Module


class _NormBase(Module):
    def __init__(
        self, num_features: int, eps: int | float = 1e-05, momentum: int | float | None = 0.1, affine: bool = True,
        track_running_stats: bool = True, device=None, dtype=None, *, bias: bool = True,
    ):
        super().__init__()
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = tracks = track_running_stats
        self.register_parameter("weight", _parameter_if(affine, (num_features,), device, dtype))
        self.register_parameter("bias", _parameter_if(affine and bias, (num_features,), device, dtype))
        self.register_buffer("running_mean", _zeros(num_features, device=device, dtype=dtype) if tracks else None)
        self.register_buffer("running_var", _zeros(num_features, device=device, dtype=dtype) if tracks else None)
        self.register_buffer("num_batches_tracked", _tensor(0, device=device) if tracks else None)
        self.reset_parameters()

    def reset_running_stats(self):
        if self.track_running_stats:
            _reset_affine(self.running_var, self.running_mean)
            self.num_batches_tracked.zero_()

    def reset_parameters(self):
        self.reset_running_stats()
        _reset_affine(self.weight, self.bias)

    def extra_repr(self):
        return (f"{self.num_features}, eps={self.eps}, momentum={self.momentum}, affine={self.affine}, "
                f"bias={self.bias is not None}, track_running_stats={self.track_running_stats}")

    def _load_from_state_dict(self, state_dict, prefix, *rest):
        # Older checkpoints have no count of batches.
        if self.num_batches_tracked is not None:
            state_dict.setdefault(prefix + "num_batches_tracked", self.num_batches_tracked)
        super()._load_from_state_dict(state_dict, prefix, *rest)


def _check_rank(input, least, most):
    if not least <= input.dim() <= most:
        ranks = " or ".join([f"{rank}D" for rank in range(least, most + 1)])
        raise ValueError(f"expected {ranks} input (got {input.dim()}D input)")


class _BatchNorm(_NormBase):
    def _check_input_dim(self, input): pass

    def forward(self, input):
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum or 0.0
        if self.training and not self.track_running_stats:
            mean = variance = None
        elif self.training and self.num_batches_tracked is not None:
            self.num_batches_tracked.add_(1)
            if self.momentum is None:
                momentum = 1 / int(self.num_batches_tracked)
        is_learning = self.training or mean is None
        return _F.batch_norm(input, mean, variance, self.weight, self.bias, is_learning, momentum, self.eps)


class BatchNorm1d(_BatchNorm):
    def _check_input_dim(self, input): _check_rank(input, 2, 3)


class BatchNorm2d(_BatchNorm):
    def _check_input_dim(self, input): _check_rank(input, 4, 4)


class BatchNorm3d(_BatchNorm):
    def _check_input_dim(self, input): _check_rank(input, 5, 5)


class SyncBatchNorm(_BatchNorm):
    """In one process there is nothing to keep in step."""

    def __init__(
        self, num_features: int, eps: int | float = 1e-05, momentum: int | float | None = 0.1, affine: bool = True,
        track_running_stats: bool = True, process_group=None, device=None, dtype=None, *, bias: bool = True,
    ):
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        self.process_group = process_group

    def _check_input_dim(self, input): _check_rank(input, 2, max(input.dim(), 2))

    @staticmethod
    def convert_sync_batchnorm(module, process_group=None):
        if not isinstance(module, _BatchNorm):
            for name, child in module.named_children():
                module.add_module(name, SyncBatchNorm.convert_sync_batchnorm(child, process_group))
            return module
        made = SyncBatchNorm(
            module.num_features, module.eps, module.momentum, module.affine, module.track_running_stats, process_group
        )
        for name in ("weight", "bias", "running_mean", "running_var", "num_batches_tracked", "training"):
            setattr(made, name, getattr(module, name))
        return made
