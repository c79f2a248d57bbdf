"""Boxes, as rows of (x1, y1, x2, y2)."""
import torch
from torch import Tensor
from torch._support import _check


def nms(boxes: Tensor, scores: Tensor, iou_threshold: float):
    _check(boxes.dim() == 2 and scores.shape == boxes.shape[:1], "nms needs a matrix of boxes, and a score for each")
    _check(boxes.dtype is scores.dtype, "the boxes and the scores must have the same dtype")
    order = scores.argsort(descending=True, stable=True)
    return order[_ops.tensor.suppress(boxes[order], iou_threshold)]


def batched_nms(boxes: Tensor, scores: Tensor, idxs: Tensor, iou_threshold: float):
    is_kept = scores.new_zeros(scores.shape, dtype=torch.bool)
    for label in idxs.unique():
        members = (idxs == label).nonzero().view(-1)
        is_kept[members[nms(boxes[members], scores[members], iou_threshold)]] = True
    kept = is_kept.nonzero().view(-1)
    return kept[scores[kept].argsort(descending=True, stable=True)]


def _sides(boxes):
    wide = boxes.float() if boxes.is_floating_point() and boxes.element_size() == 2 else boxes
    return wide[..., 2:] - wide[..., :2]


def _product(sides): return sides[..., 0] * sides[..., 1]
def box_area(boxes: Tensor): return _product(_sides(boxes))
def remove_small_boxes(boxes: Tensor, min_size: float): return (_sides(boxes) >= min_size).all(-1).nonzero().view(-1)


def _overlaps(boxes1, boxes2):
    """The area of the intersection, of the union and of the enclosing box, for each pair."""
    a, b = boxes1.unsqueeze(-2), boxes2.unsqueeze(-3)
    low, high = a.minimum(b), a.maximum(b)
    shared = _product((low[..., 2:] - high[..., :2]).clamp_min(0))
    return shared, box_area(a) + box_area(b) - shared, _product((high[..., 2:] - low[..., :2]).clamp_min(0))


def box_iou(boxes1: Tensor, boxes2: Tensor):
    shared, joint, _ = _overlaps(boxes1, boxes2)
    return shared / joint


def generalized_box_iou(boxes1: Tensor, boxes2: Tensor):
    shared, joint, enclosing = _overlaps(boxes1, boxes2)
    return shared / joint - (enclosing - joint) / enclosing


def clip_boxes_to_image(boxes: Tensor, size: tuple | list):
    return boxes.clamp_min(0).minimum(boxes.new_tensor([size[1], size[0]] * 2))


def box_convert(boxes: Tensor, in_fmt: str, out_fmt: str):
    if in_fmt not in ("xyxy", "xywh", "cxcywh") or out_fmt not in ("xyxy", "xywh", "cxcywh"):
        raise ValueError(f"Unsupported Bounding Box Conversions for given in_fmt {in_fmt} and out_fmt {out_fmt}")
    if in_fmt == out_fmt:
        return boxes.clone()
    first, second = boxes[..., :2], boxes[..., 2:]
    low = first - 0.5 * second if in_fmt == "cxcywh" else first
    high = second if in_fmt == "xyxy" else first + second if in_fmt == "xywh" else first + 0.5 * second
    return torch.cat(
        (low, high) if out_fmt == "xyxy" else (low if out_fmt == "xywh" else (low + high) / 2, high - low), -1
    )
