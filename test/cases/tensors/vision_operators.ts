# tolerance: 3e-4
import torch
from torchvision import ops

torch.manual_seed(0)


def show(value):
    flat = value.detach().flatten().double()
    print(list(value.shape), f"{flat.sum():.4f} {(flat * torch.arange(len(flat)).cos()).sum():.4f}")


corners = torch.rand(60, 2) * 20
boxes, scores = torch.cat([corners, corners + 3 + torch.rand(60, 2) * 10], 1), torch.rand(60)
print(ops.nms(boxes, scores, 0.3), ops.nms(boxes[:0], scores[:0], 0.5), ops.nms(boxes.double(), scores.double(), 0.0))
print(ops.batched_nms(boxes, scores, torch.arange(60) % 3, 0.1), ops.remove_small_boxes(boxes, 10))
for value in (ops.box_iou(boxes, boxes[:5]), ops.generalized_box_iou(boxes, boxes[:5]), ops.box_area(boxes),
              ops.clip_boxes_to_image(boxes - 4, (10, 15))):
    show(value)
for source, target in [("xyxy", "cxcywh"), ("cxcywh", "xywh"), ("xywh", "xyxy")]:
    show(ops.box_convert(boxes, source, target))

images = torch.randn(2, 4, 11, 13)
regions = torch.tensor([[0, 1.5, 2, 9, 7.5], [1, -6, -4, 5, 30], [1, 3, 3, 3.2, 3.1], [0, 20, 20, 40, 40], [1, 0, 0, 12, 10]])
for aligned in (False, True):
    for samples in (-1, 2):
        show(ops.roi_align(images, regions, (3, 2), 0.8, samples, aligned))
show(ops.roi_align(images, [boxes[:2], boxes[2:5]], 2, 0.5))
show(ops.roi_align(images, regions[:0], 2))
show(ops.roi_pool(images, regions, (3, 2), 0.8))
print(ops.RoIAlign(2, 0.5, 2))

for groups, offset_groups, masked in [(1, 1, False), (2, 1, True), (1, 2, True), (2, 4, False)]:
    weight, offset = torch.randn(6, 4 // groups, 3, 2), torch.randn(2, 12 * offset_groups, 6, 11) * 2
    mask = torch.rand(2, 6 * offset_groups, 6, 11) if masked else None
    show(ops.deform_conv2d(images, offset, weight, torch.randn(6), (2, 1), (1, 0), (1, 2), mask))
layer = ops.DeformConv2d(4, 2, 3, padding=1)
print(layer)
show(layer(images, torch.randn(2, 18, 11, 13)))
try:
    layer(images, torch.randn(2, 18, 3, 3))
except RuntimeError:
    print("the offsets must have the output's size")
