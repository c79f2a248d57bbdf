"""Instance normalisation."""
from .. import functional as _F
from .batchnorm import _NormBase, _check_rank


class _InstanceNorm(_NormBase):
    def __init__(
        self, num_features: int, eps: int | float = 1e-05, momentum: int | float | None = 0.1, affine: bool = False,
        track_running_stats: bool = False, device=None, dtype=None, *, bias: bool = True,
    ):
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)

    def _normalise(self, input, unbatched_rank):
        _check_rank(input, unbatched_rank, unbatched_rank + 1)
        batch = input.unsqueeze(0) if input.dim() == unbatched_rank else input
        if self.affine and batch.size(1) != self.num_features:
            raise ValueError(f"expected an input with {self.num_features} channels, but it has {batch.size(1)}")
        result = _F.instance_norm(
            batch, self.running_mean, self.running_var, self.weight, self.bias,
            self.training or not self.track_running_stats, self.momentum or 0.0, self.eps,
        )
        return result.view(input.shape)


class InstanceNorm1d(_InstanceNorm):
    def forward(self, input): return self._normalise(input, 2)


class InstanceNorm2d(_InstanceNorm):
    def forward(self, input): return self._normalise(input, 3)


class InstanceNorm3d(_InstanceNorm):
    def forward(self, input): return self._normalise(input, 4)
