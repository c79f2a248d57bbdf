"""torchvision's classifiers, segmenters and detectors."""

import torch
import torchvision
from cases import Case, model
from samples import classifier, pictures, randomise
from torch import Tensor, nn


@model
def resnet18() -> Case:
    """Scripted ResNet-18: convolution, BatchNorm, in-place ReLU and addition."""
    return classifier(torchvision.models.resnet18(num_classes=40))


@model
def mobilenet_v3_small() -> Case:
    """Scripted MobileNetV3: depthwise convolution, hardswish, squeeze and excitation."""
    return classifier(torchvision.models.mobilenet_v3_small(num_classes=40))


@model
def swin() -> Case:
    """Scripted Swin transformer: shifted windows, padding, masks built by slice assignment."""
    return classifier(
        torchvision.models.SwinTransformer(
            patch_size=[4, 4], embed_dim=24, depths=[2, 2], num_heads=[2, 4], window_size=[4, 4], num_classes=40
        )
    )


@model
def convnext() -> Case:
    """Scripted ConvNeXt: permuted LayerNorm, 7x7 depthwise convolution, exact GELU."""
    stage = torchvision.models.convnext.CNBlockConfig
    stages = [stage(24, 48, 2), stage(48, 96, 2), stage(96, None, 2)]
    return classifier(torchvision.models.ConvNeXt(stages, stochastic_depth_prob=0.1, num_classes=40))


@model
def lraspp() -> Case:
    """Scripted LR-ASPP segmentation: dilation, bilinear resizing, a dict as the result."""
    net = torchvision.models.segmentation.lraspp_mobilenet_v3_large(weights_backbone=None, num_classes=5)
    archive = torch.jit.script(randomise(net, pictures(8, 64, 64)))
    return Case(
        archive,
        {"a": pictures(2, 64, 64), "b": pictures(1, 75, 97)},
        """
        for name in ["a", "b"]:
            result = model(inputs[name])
            print([key for key in result])
            check(name, result["out"])
    """,
    )


class Trunk(nn.Module):
    """A small backbone with a feature pyramid."""

    def __init__(self, channels=16):
        super().__init__()
        block = torchvision.ops.Conv2dNormActivation
        self.fine = nn.Sequential(block(3, 8, stride=2), block(8, 16, stride=2))
        self.coarse = block(16, 32, stride=2)
        self.pyramid = torchvision.ops.FeaturePyramidNetwork([16, 32], channels)
        self.out_channels = channels

    def forward(self, x: Tensor) -> dict[str, Tensor]:
        fine = self.fine(x)
        return self.pyramid({"0": fine, "1": self.coarse(fine)})


@model
def mask_rcnn() -> Case:
    """Scripted Mask R-CNN: torchvision::nms and roi_align, script classes, lists of dicts."""
    detection, pool = torchvision.models.detection, torchvision.ops.MultiScaleRoIAlign
    net = detection.MaskRCNN(
        Trunk(),
        min_size=64,
        max_size=96,
        rpn_anchor_generator=detection.rpn.AnchorGenerator(((16,), (40,)), ((0.5, 1.0, 2.0),) * 2),
        rpn_pre_nms_top_n_test=20,
        rpn_post_nms_top_n_test=12,
        box_detections_per_img=8,
        box_roi_pool=pool(["0", "1"], 5, 2, canonical_scale=32, canonical_level=3),
        box_head=detection.faster_rcnn.TwoMLPHead(16 * 5 * 5, 64),
        box_predictor=detection.faster_rcnn.FastRCNNPredictor(64, 4),
        mask_roi_pool=pool(["0", "1"], 7, 0, canonical_scale=32, canonical_level=3),
        mask_head=detection.mask_rcnn.MaskRCNNHeads(16, [16], 1),
        mask_predictor=detection.mask_rcnn.MaskRCNNPredictor(16, 8, 4),
    )
    randomise(net, list(pictures(4, 64, 64)))
    net.rpn.head.bbox_pred.weight.mul_(0.3)  # so that most proposals stay inside the picture
    inputs = {"a": pictures(1, 64, 64)[0], "b": pictures(1, 50, 70)[0], "c": pictures(1, 90, 72)[0]}
    return Case(
        torch.jit.script(net),
        inputs,
        """
        for names in [["a"], ["b", "c"]]:
            losses, found = model([inputs[name] for name in names])
            print(losses)
            for i, name in enumerate(names):
                for key in found[i]:
                    check(f"{name}.{key}", found[i][key])
    """,
        vision_operators=True,
    )


@model
def mnasnet_traced() -> Case:
    """A traced MnasNet: the tracer writes _convolution where the script compiler writes conv2d."""
    net = torchvision.models.mnasnet0_5(num_classes=40)
    return classifier(net, convert=lambda m: torch.jit.trace(m, pictures(2, 64, 64), check_trace=False))


@model
def frozen() -> Case:
    """A RegNet after torch.jit.freeze: one inlined method, BatchNorm folded, weights as constants."""
    regnet = torchvision.models.regnet
    blocks = regnet.BlockParams.from_init_params(depth=6, w_0=16, w_a=16, w_m=2.0, group_width=8, se_ratio=0.25)
    net = regnet.RegNet(blocks, num_classes=40, activation=nn.SiLU)
    return classifier(net, convert=lambda m: torch.jit.freeze(torch.jit.script(m)))
