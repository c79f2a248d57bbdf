"""torchvision's native operators."""
from torch import Tensor
from torchvision import ops


def torchvision_nms(boxes: Tensor, scores: Tensor, threshold: float): return ops.nms(boxes, scores, threshold)


def torchvision_roi_align(x: Tensor, boxes: Tensor, scale: float, height: int, width: int, samples: int, aligned: bool):
    return ops.roi_align(x, boxes, (height, width), scale, samples, aligned)


def torchvision_roi_pool(x: Tensor, boxes: Tensor, scale: float, height: int, width: int):
    """The second result is for the gradient."""
    return ops.roi_pool(x, boxes, (height, width), scale), None


def torchvision_deform_conv2d(
    x: Tensor, weight: Tensor, offset: Tensor, mask: Tensor, bias: Tensor, stride_h: int, stride_w: int, pad_h: int,
    pad_w: int, dilation_h: int, dilation_w: int, groups: int, offset_groups: int, uses_mask: bool,
):
    return ops.deform_conv2d(
        x, offset, weight, bias, (stride_h, stride_w), (pad_h, pad_w), (dilation_h, dilation_w),
        mask if uses_mask else None,
    )
