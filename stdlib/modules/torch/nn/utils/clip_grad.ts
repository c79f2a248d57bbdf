"""Limits on the size of gradients."""
from ..._creation import tensor
from ..._joining import stack
from ..._tensor import Tensor


def _tensor(value: Tensor): return value
def _each(given): return [given] if isinstance(given, Tensor) else [_tensor(each) for each in given]
def _gradients(parameters): return [_tensor(each.grad).detach() for each in _each(parameters) if each.grad is not None]


def get_total_norm(
    tensors, norm_type: int | float | str = 2.0, error_if_nonfinite: bool = False, foreach: bool | None = None
):
    given, order = _each(tensors), float(norm_type)
    if not given:
        return tensor(0.0)
    total = stack([each.detach().norm(order).to(given[0].device) for each in given]).norm(order)
    if error_if_nonfinite and not total.isfinite():
        raise RuntimeError(f"The total norm of order {order} for gradients is non-finite, so it cannot be clipped")
    return total


def clip_grads_with_norm_(parameters, max_norm: int | float, total_norm: Tensor, foreach: bool | None = None):
    factor = (max_norm / (total_norm + 1e-6)).clamp(max=1.0)
    # On the host, looking costs less than a pass over all the gradients.
    known = None if factor.is_cuda else float(factor)
    for gradient in [] if known == 1 else _gradients(parameters):
        gradient.mul_(factor.to(gradient.device) if known is None else known)


def clip_grad_norm_(
    parameters, max_norm: int | float, norm_type: int | float | str = 2.0, error_if_nonfinite: bool = False,
    foreach: bool | None = None,
):
    given = _each(parameters)
    total = get_total_norm(_gradients(given), norm_type, error_if_nonfinite)
    clip_grads_with_norm_(given, max_norm, total)
    return total


def clip_grad_value_(parameters, clip_value: int | float, foreach: bool | None = None):
    for gradient in _gradients(parameters):
        gradient.clamp_(-clip_value, clip_value)
