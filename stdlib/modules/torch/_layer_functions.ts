"""The functions of `torch.nn.functional` that `torch` has too, with other signatures."""
from ._tensor import Tensor
from .nn import functional as _F


def dropout(input: Tensor, p: float, train: bool): return _F.dropout(input, p, train)
def dropout_(input: Tensor, p: float, train: bool): return _F.dropout(input, p, train, True)
def embedding(weight: Tensor, indices: Tensor, padding_idx: int = -1): return _F.embedding(indices, weight)


def layer_norm(
    input: Tensor, normalized_shape: tuple | list, weight: Tensor | None = None, bias: Tensor | None = None,
    eps: float = 1e-05, cudnn_enable: bool = True,
):
    return _F.layer_norm(input, normalized_shape, weight, bias, eps)


def batch_norm(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, running_mean: Tensor | None, running_var: Tensor | None,
    training: bool, momentum: float, eps: float, cudnn_enabled: bool,
):
    return _F.batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)


def constant_pad_nd(input: Tensor, pad: tuple | list, value: int | float = 0): return _F.pad(input, pad, value=value)
