"""Losses. `size_average` and `reduce` are the old way to choose a reduction."""
from ..._dtypes import int64, uint8
from ..._support import _NATURAL, _along, _check, _floating, _iota, _narrowed, _widened, _with_rule
from ..._tensor import Tensor
from ._activation import logsigmoid, softplus
from ._distance import pairwise_distance


def _reduction(size_average, reduce, reduction):
    if size_average is None and reduce is None:
        return reduction
    return (
        "none"
        if reduce is not None and not reduce
        else "sum"
        if size_average is not None and not size_average
        else "mean"
    )


def _check_reduction(reduction):
    if reduction not in ("none", "mean", "sum"):
        raise ValueError(f"{reduction} is not a valid value for reduction")


def _reduced(losses, input, size_average, reduce, reduction):
    kind = _reduction(size_average, reduce, reduction)
    _check_reduction(kind)
    return _narrowed(losses if kind == "none" else losses.sum() if kind == "sum" else losses.mean(), input)


def _errors(input, target): return _widened(input) - _widened(target)


def _check_same_size(input, target):
    if input.shape != target.shape:
        raise ValueError(f"Target size ({target.shape}) must be the same as input size ({input.shape})")


def _weighted(losses, weight, input, reduction):
    _check_same_size(input, weight)
    return _reduced(losses * (weight / weight.mean() if reduction == "mean" else weight), input, None, None, reduction)


def mse_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", weight: Tensor | None = None,
):
    losses = _floating(_errors(input, target), "mse_loss").square()
    return (
        _reduced(losses, input, size_average, reduce, reduction)
        if weight is None
        else _weighted(losses, weight, input, reduction)
    )


def l1_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", weight: Tensor | None = None,
):
    losses = _errors(input, target).abs()
    return (
        _reduced(losses, input, size_average, reduce, reduction)
        if weight is None
        else _weighted(losses, weight, input, reduction)
    )


def smooth_l1_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", beta: float = 1.0,
):
    _check(beta >= 0, "smooth_l1_loss does not support negative values for beta.")
    errors = _errors(input, target).abs()
    losses = (0.5 * errors * errors / beta).where(errors < beta, errors - 0.5 * beta) if beta else errors
    return _reduced(losses, input, size_average, reduce, reduction)


def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0, weight: Tensor | None = None,
):
    _check(delta > 0, "huber_loss does not support non-positive values for delta.")
    losses = smooth_l1_loss(_widened(input), _widened(target), reduction="none", beta=delta) * delta
    return _reduced(losses if weight is None else losses * weight, input, None, None, reduction)


def _class_dim(input): return 0 if input.dim() == 1 else 1


def _by_class(values, input, weight):
    if weight is None:
        return values
    _check(weight.shape == (input.size(_class_dim(input)),), "the weight must have one element for each class")
    return values * _along(_widened(weight), _class_dim(input), input.dim())


def _label_loss(scores, input, target, weight, ignore_index, reduction, smoothing):
    """`scores` are logarithms of probabilities, and `target` has the classes' numbers."""
    if scores.dim() == 0:
        raise ValueError("Expected 1 or more dimensions (got 0)")
    _check_reduction(reduction)
    _check(weight is None or weight.dtype is input.dtype, "the weight must have the input's dtype")
    dim = _class_dim(scores)
    if dim == 1 and target.shape[:1] != scores.shape[:1]:
        raise ValueError(
            f"Expected input batch_size ({scores.size(0)}) to match the target's size {list(target.shape)}."
        )
    labels = target.view(()) if dim == 0 and target.numel() == 1 else target
    _check(labels.shape == scores.shape[:dim] + scores.shape[dim + 1:], "the target's size does not suit the input's")
    _check(target.dtype is int64 or target.dtype is uint8, "expected a target of the dtype int64")
    counts = labels != ignore_index
    classes = _ops.tensor.take(
        _iota(max(scores.size(dim), 1), scores), 0, (labels.long().where(counts, 0),), _NATURAL
    )
    weighted = _by_class(scores, scores, weight)
    losses = -weighted.gather(dim, classes.unsqueeze(dim)).select(dim, 0)
    if smoothing:
        losses = losses * (1 - smoothing) - weighted.mean(dim) * smoothing
    losses = losses.where(counts, 0)
    if reduction != "mean":
        return _reduced(losses, input, None, None, reduction)
    return _narrowed(
        losses.sum() / (counts if weight is None else _widened(weight).take(classes) * counts).sum(), input
    )


def nll_loss(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    ignore_index: int = -100, reduce: bool | None = None, reduction: str = "mean",
):
    return _label_loss(
        _floating(input, "nll_loss"), input, target, weight, ignore_index, _reduction(size_average, reduce, reduction),
        0.0,
    )


def cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    ignore_index: int = -100, reduce: bool | None = None, reduction: str = "mean", label_smoothing: float = 0.0,
):
    _check(0 <= label_smoothing <= 1, "label_smoothing must be between 0.0 and 1.0")
    dim = _class_dim(input)
    scores = _floating(input, "cross_entropy").log_softmax(dim)
    if input.shape != target.shape:
        return _label_loss(
            scores, input, target, weight, ignore_index, _reduction(size_average, reduce, reduction), label_smoothing
        )
    _check(
        target.is_floating_point() and ignore_index < 0,
        "a target of probabilities must be floating point, with no ignore_index",
    )
    shares = _widened(target) * (1 - label_smoothing) + label_smoothing / input.size(dim) if label_smoothing else target
    return _reduced(-_by_class(scores * shares, input, weight).sum(dim), input, size_average, reduce, reduction)


def kl_div(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean", log_target: bool = False,
):
    x, t = _floating(input, "kl_div"), _floating(target, "kl_div")
    losses = t.exp() * (t - x) if log_target else t.xlogy(t) - t * x
    if _reduction(size_average, reduce, reduction) == "batchmean":
        return _narrowed(losses.sum() / (input.size(0) if input.dim() else 1), input)
    return _reduced(losses, input, size_average, reduce, reduction)


def binary_cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
):
    _check_same_size(input, target)
    _check(input.dtype is target.dtype, "the input and the target must have the same dtype")
    x, t = _floating(input, "binary_cross_entropy"), _widened(target)
    if _ops.mode.has_elements():
        _check(
            ((x >= 0) & (x <= 1) & (t >= 0) & (t <= 1)).all(),
            "all elements of input and target should be between 0 and 1",
        )
    losses = _with_rule("binary_entropy", (t - 1) * (-x).log1p().clamp_min(-100) - t * x.log().clamp_min(-100), x, t)
    return _reduced(losses if weight is None else losses * weight, input, size_average, reduce, reduction)


def binary_cross_entropy_with_logits(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean", pos_weight: Tensor | None = None,
):
    _check_same_size(input, target)
    x, t = _floating(input, "binary_cross_entropy_with_logits"), _floating(target, "binary_cross_entropy_with_logits")
    losses = (1 - t) * x - (
        logsigmoid(x) if pos_weight is None else logsigmoid(x) * ((_widened(pos_weight) - 1) * t + 1)
    )
    return _reduced(losses if weight is None else losses * weight, input, size_average, reduce, reduction)


def soft_margin_loss(
    input: Tensor, target: Tensor, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean",
):
    return _reduced(softplus(-_widened(input) * target), input, size_average, reduce, reduction)


def multilabel_soft_margin_loss(
    input: Tensor, target: Tensor, weight: Tensor | None = None, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
):
    losses = -(target * logsigmoid(input) + (1 - target) * logsigmoid(-input))
    return _reduced((losses if weight is None else losses * weight).mean(-1), input, size_average, reduce, reduction)


def hinge_embedding_loss(
    input: Tensor, target: Tensor, margin: float = 1.0, size_average: bool | None = None, reduce: bool | None = None,
    reduction: str = "mean",
):
    losses = (margin - input).clamp_min(0).where(target != 1, 0) + input.where(target != -1, 0)
    return _reduced(losses, input, size_average, reduce, reduction)


def margin_ranking_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0.0, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
):
    _check(input1.dim() == input2.dim() == target.dim(), "all the tensors must have the same number of dimensions")
    return _reduced((-target * (input1 - input2) + margin).clamp_min(0), input1, size_average, reduce, reduction)


def cosine_embedding_loss(
    input1: Tensor, input2: Tensor, target: Tensor, margin: float = 0.0, size_average: bool | None = None,
    reduce: bool | None = None, reduction: str = "mean",
):
    _check(
        target.dim() <= 1 and input1.dim() == input2.dim() == target.dim() + 1,
        "expected vectors or matrices, and a target for each row",
    )
    cosines = (input1 * input2).sum(-1) / ((input1.square().sum(-1) + 1e-12) * (input2.square().sum(-1) + 1e-12)).sqrt()
    losses = (1 - cosines).where(target == 1, 0) + (cosines - margin).clamp_min(0).where(target == -1, 0)
    return _reduced(losses, input1, size_average, reduce, reduction)


def triplet_margin_loss(
    anchor: Tensor, positive: Tensor, negative: Tensor, margin: float = 1.0, p: float = 2.0, eps: float = 1e-06,
    swap: bool = False, size_average: bool | None = None, reduce: bool | None = None, reduction: str = "mean",
):
    if margin <= 0:
        raise ValueError(f"margin must be greater than 0, got {margin}")
    _check(anchor.dim() == positive.dim() == negative.dim(), "all the tensors must have the same number of dimensions")
    far = pairwise_distance(anchor, negative, p, eps)
    far = far.minimum(pairwise_distance(positive, negative, p, eps)) if swap else far
    return _reduced(
        (margin + pairwise_distance(anchor, positive, p, eps) - far).clamp_min(0), anchor, size_average, reduce,
        reduction,
    )


def poisson_nll_loss(
    input: Tensor, target: Tensor, log_input: bool = True, full: bool = False, size_average: bool | None = None,
    eps: float = 1e-08, reduce: bool | None = None, reduction: str = "mean",
):
    losses = input.exp() - target * input if log_input else input - target * (input + eps).log()
    if full:
        losses = losses + (target * target.log() - target + 0.5 * (6.283185307179586 * target).log()).masked_fill(
            target <= 1, 0
        )
    return _reduced(losses, input, size_average, reduce, reduction)


def gaussian_nll_loss(
    input: Tensor, target: Tensor, var: Tensor | float, full: bool = False, eps: float = 1e-06, reduction: str = "mean"
):
    given = var if isinstance(var, Tensor) else input.new_full(input.shape, var)
    if _ops.mode.has_elements() and (given < 0).any():
        raise ValueError("var has negative entry/entries")
    if given.shape not in (input.shape, input.shape[:-1]):
        if given.dim() != input.dim() or given.size(-1) != 1 and given.shape[:-1] == input.shape[:-1]:
            raise ValueError("var is of incorrect size")
    spread = (given.unsqueeze(-1) if given.shape == input.shape[:-1] else given).clamp_min(eps)
    losses = 0.5 * (spread.log() + (input - target).square() / spread)
    return _reduced(losses + 0.9189385332046727 if full else losses, input, None, None, reduction)


def triplet_margin_with_distance_loss(
    anchor: Tensor, positive: Tensor, negative: Tensor, *, distance_function=None, margin: float = 1.0,
    swap: bool = False, reduction: str = "mean",
):
    if margin <= 0:
        raise ValueError(f"margin must be greater than 0, got {margin}")
    _check(anchor.dim() == positive.dim() == negative.dim(), "all the tensors must have the same number of dimensions")
    distance = pairwise_distance if distance_function is None else distance_function
    far = distance(anchor, negative).minimum(distance(positive, negative)) if swap else distance(anchor, negative)
    return _reduced((margin + distance(anchor, positive) - far).clamp_min(0), anchor, None, None, reduction)
