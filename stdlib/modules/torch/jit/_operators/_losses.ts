"""Losses, whose reduction is a number."""
import torch.nn.functional as F
from torch import Tensor

_REDUCTIONS = ("none", "mean", "sum")


def aten_mse_loss(x: Tensor, target: Tensor, how: int = 1):
    return F.mse_loss(x, target, reduction=_REDUCTIONS[how])


def aten_l1_loss(x: Tensor, target: Tensor, how: int = 1):
    return F.l1_loss(x, target, reduction=_REDUCTIONS[how])


def aten_soft_margin_loss(x: Tensor, target: Tensor, how: int = 1):
    return F.soft_margin_loss(x, target, reduction=_REDUCTIONS[how])


def aten_smooth_l1_loss(x: Tensor, target: Tensor, how: int = 1, beta: float = 1.0):
    return F.smooth_l1_loss(x, target, reduction=_REDUCTIONS[how], beta=beta)


def aten_huber_loss(x: Tensor, target: Tensor, how: int = 1, delta: float = 1.0):
    return F.huber_loss(x, target, reduction=_REDUCTIONS[how], delta=delta)


def aten_nll_loss(x: Tensor, target: Tensor, weight=None, how: int = 1, ignored: int = -100):
    return F.nll_loss(x, target, weight, ignore_index=ignored, reduction=_REDUCTIONS[how])


def aten_cross_entropy_loss(x: Tensor, target: Tensor, weight=None, how: int = 1, ignored: int = -100, smoothing=0.0):
    return F.cross_entropy(x, target, weight, None, ignored, None, _REDUCTIONS[how], smoothing)


def aten_kl_div(x: Tensor, target: Tensor, how: int = 1, *, log_target: bool = False):
    return F.kl_div(x, target, reduction=_REDUCTIONS[how], log_target=log_target)


def aten_binary_cross_entropy(x: Tensor, target: Tensor, weight=None, how: int = 1):
    return F.binary_cross_entropy(x, target, weight, reduction=_REDUCTIONS[how])


def aten_binary_cross_entropy_with_logits(x: Tensor, target: Tensor, weight=None, pos_weight=None, how: int = 1):
    return F.binary_cross_entropy_with_logits(x, target, weight, reduction=_REDUCTIONS[how], pos_weight=pos_weight)


def aten_hinge_embedding_loss(x: Tensor, target: Tensor, margin: float = 1.0, how: int = 1):
    return F.hinge_embedding_loss(x, target, margin, reduction=_REDUCTIONS[how])


def aten_margin_ranking_loss(a: Tensor, b: Tensor, target: Tensor, margin: float = 0.0, how: int = 1):
    return F.margin_ranking_loss(a, b, target, margin, reduction=_REDUCTIONS[how])


def aten_cosine_embedding_loss(a: Tensor, b: Tensor, target: Tensor, margin: float = 0.0, how: int = 1):
    return F.cosine_embedding_loss(a, b, target, margin, reduction=_REDUCTIONS[how])


def aten_triplet_margin_loss(anchor, near, far, margin=1.0, p=2.0, eps=1e-06, swap: bool = False, how: int = 1):
    return F.triplet_margin_loss(anchor, near, far, margin, p, eps, swap, reduction=_REDUCTIONS[how])


def aten_poisson_nll_loss(x: Tensor, target: Tensor, is_log: bool, full: bool, eps: float, how: int):
    return F.poisson_nll_loss(x, target, is_log, full, eps=eps, reduction=_REDUCTIONS[how])


def aten_ctc_loss(x, targets, lengths, target_lengths, blank: int = 0, how: int = 1, zero_infinity: bool = False):
    return F.ctc_loss(x, targets, lengths, target_lengths, blank, _REDUCTIONS[how], zero_infinity)


aten_nll_loss2d = aten_nll_loss_nd = aten_nll_loss
