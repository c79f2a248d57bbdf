"""The loss of connectionist temporal classification."""
from ..._creation import as_tensor
from ..._support import _check, _floating, _iota, _is_recorded
from ..._tensor import Tensor
from ._loss import _reduced
from ._padding import pad

_NEVER = -1e999


def _rows(targets, lengths, blank):
    """Each sequence's labels, padded with blanks. A vector holds the sequences end to end."""
    places = _iota(int(lengths.max()), targets)
    is_label = places < lengths.unsqueeze(1)
    _check(targets.dim() == 1 or targets.size(1) >= places.size(0), "ctc_loss: a target length exceeds the targets")
    labels = targets if targets.dim() == 1 else targets[:, :places.size(0)][is_label]
    _check(labels.numel() == int(lengths.sum()), "ctc_loss: the target lengths must add up to the targets' size")
    return lengths.new_full(is_label.shape, blank).masked_scatter(is_label, labels.long())


def _shifted(totals, count): return pad(totals, (count, 0), value=_NEVER)[:, :-count]


def _losses(scores, labels, frames, lengths, blank):
    """Sums over the paths through the labels with a blank between each two, and around them."""
    states = labels.new_full((labels.size(0), 2 * labels.size(1) + 1), blank).slice_scatter(labels, 1, 1, None, 2)
    cannot_skip = states == pad(states, (2, 0), value=blank)[:, :-2]
    totals = pad(scores.new_zeros(states.size(0), 1), (0, states.size(1) - 1), value=_NEVER)
    for frame in range(int(frames.max())):
        reached = totals.logaddexp(_shifted(totals, 1)).logaddexp(_shifted(totals, 2).masked_fill(cannot_skip, _NEVER))
        totals = (reached + scores[frame].gather(1, states)).where(frames.unsqueeze(1) > frame, totals)
    return -totals.logaddexp(_shifted(totals, 1)).gather(1, 2 * lengths.unsqueeze(1)).squeeze(1)


def ctc_loss(
    log_probs: Tensor, targets: Tensor, input_lengths: Tensor | tuple | list, target_lengths: Tensor | tuple | list,
    blank: int = 0, reduction: str = "mean", zero_infinity: bool = False,
):
    _check(log_probs.dim() in (2, 3) and targets.dim() in (1, 2), "ctc_loss: wrong number of dimensions")
    scores = _floating(log_probs if log_probs.dim() == 3 else log_probs.unsqueeze(1), "ctc_loss")
    frames, lengths = [as_tensor(each).to(log_probs.device).long().reshape(-1) for each in (input_lengths, target_lengths)]
    _check(0 <= blank < scores.size(2), "ctc_loss: blank must be in the range of the labels")
    _check(frames.numel() == lengths.numel() == scores.size(1), "ctc_loss: each sequence needs its two lengths")
    losses = scores.new_zeros(scores.size(1))
    if _ops.mode.has_elements():
        _check(frames.min() >= 0 and lengths.min() >= 0, "ctc_loss: a length cannot be negative")
        _check(frames.max() <= scores.size(0), "ctc_loss: an input length exceeds the number of frames")
        losses = _losses(scores, _rows(targets, lengths, blank), frames, lengths, blank)
    if _is_recorded(scores):  # PyTorch's gradient is that with respect to the scores before their log_softmax.
        mass = scores.exp().sum(2).where(_iota(scores.size(0), scores).unsqueeze(1) < frames, 0).sum(0)
        losses = losses + (mass - mass.detach())
    losses = losses.masked_fill(losses.isinf(), 0) if zero_infinity else losses
    losses = losses / lengths.clamp_min(1) if reduction == "mean" else losses
    return _reduced(losses if log_probs.dim() == 3 else losses.squeeze(0), log_probs, None, None, reduction)
