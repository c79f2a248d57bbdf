"""Models of other families, from torchvision, timm and kornia. Each brings a few operators of its own."""

import kornia
import timm
import torch
import torchvision
from cases import Case, model
from samples import classifier, pictures, randomise
from torch import nn
from torchvision import models
from vision import Trunk

FIXED = {"first": (2, 64, 64), "second": (1, 64, 64)}


def tracing(*size):
    return lambda net: torch.jit.trace(net, pictures(*size), check_trace=False)


def from_timm(name, **options):
    return timm.create_model(name, num_classes=40, **options)


@model
def densenet():
    """Scripted DenseNet: lists of features, concatenation and an overloaded forward."""
    return classifier(models.DenseNet(8, (2, 3, 2), 16, num_classes=40))


@model
def shufflenet():
    """Scripted ShuffleNet V2: chunks and channel shuffles."""
    return classifier(models.shufflenet_v2_x0_5(num_classes=40))


@model
def squeezenet():
    """Scripted SqueezeNet: pooling that rounds up."""
    return classifier(models.squeezenet1_1(num_classes=40))


@model
def googlenet():
    """Scripted GoogLeNet: a named tuple as the result, and a warning."""
    net = randomise(
        models.GoogLeNet(40, aux_logits=False, transform_input=True, init_weights=False), pictures(8, 64, 64)
    )
    calls = """
        result = model(inputs["a"])
        check("a", result.logits)
        print(result.aux_logits1)
    """
    return Case(torch.jit.script(net), {"a": pictures(2, 64, 80)}, calls)


@model
def vision_transformer():
    """Scripted ViT: a class token, and nn.MultiheadAttention's fast path."""
    return classifier(models.VisionTransformer(64, 16, 2, 4, 32, 64, num_classes=40), **FIXED)


@model
def maxvit():
    """Scripted MaxViT: window and grid partitions, and relative positions."""
    return classifier(models.MaxVit((64, 64), 16, 2, [16, 32], [1, 1], 8, 0.1, num_classes=40), **FIXED)


@model
def video_resnet():
    """Scripted R(2+1)D: three-dimensional convolution, norms and pooling."""
    video = models.video.resnet
    net = video.VideoResNet(video.BasicBlock, [video.Conv2Plus1D] * 4, [1] * 4, video.R2Plus1dStem, num_classes=40)
    clips = pictures(8, 32, 32).view(2, 4, 3, 32, 32).transpose(1, 2)
    return Case(torch.jit.script(randomise(net, clips)), {"a": clips}, 'check("a", model(inputs["a"]))')


@model
def raft():
    """Scripted RAFT optical flow: correlation pyramids, grid sampling and a convolutional GRU."""
    inputs = {"a": pictures(1, 128, 128), "b": pictures(1, 128, 128)}
    net = randomise(models.optical_flow.raft_small())
    calls = """
        for step, flow in enumerate(model(inputs["a"], inputs["b"], 2)):
            check(str(step), flow)
    """
    return Case(torch.jit.script(net), inputs, calls)


def detections(net):
    calls = """
        losses, found = model([inputs["a"], inputs["b"]])
        for i in range(2):
            for key in found[i]:
                check(f"{i}.{key}", found[i][key])
    """
    inputs = {"a": pictures(1, 64, 64)[0], "b": pictures(1, 50, 70)[0]}
    return Case(torch.jit.script(randomise(net, list(pictures(4, 64, 64)))), inputs, calls, vision_operators=True)


@model
def fcos():
    """Scripted FCOS detector: group norms, centredness and batched suppression."""
    anchors = models.detection.rpn.AnchorGenerator(((8,), (16,)), ((1.0,),) * 2)
    net = models.detection.FCOS(
        Trunk(32), 4, min_size=64, max_size=96, anchor_generator=anchors, topk_candidates=10, detections_per_img=6
    )
    return detections(net)


@model
def deformable():
    """Scripted torchvision operators that have no layer in torch.nn."""

    class Deformed(nn.Module):
        def __init__(self):
            super().__init__()
            self.offsets = nn.Conv2d(3, 18, 3, padding=1)
            self.deform = torchvision.ops.DeformConv2d(3, 40, 3, padding=1)

        def forward(self, x):
            features = self.deform(x, self.offsets(x))
            return torchvision.ops.roi_pool(features, torch.tensor([[0.0, 3.0, 5.0, 40.0, 50.0]]), [3, 3])

    case = classifier(Deformed())
    case.vision_operators = True
    return case


@model
def mlp_mixer():
    """timm's MLP-Mixer, scripted: products over tokens and over channels."""
    net = timm.models.MlpMixer(num_classes=40, img_size=64, patch_size=16, num_blocks=2, embed_dim=32)
    return classifier(net, **FIXED)


@model
def efficientnet_same_padding():
    """timm's TensorFlow port of EfficientNet, scripted: padding that is computed from each size."""
    return classifier(from_timm("tf_efficientnet_lite0", scriptable=True))


@model
def nfnet():
    """timm's normaliser-free network, scripted: weights that are standardised in every call."""
    return classifier(from_timm("test_nfnet", scriptable=True))


@model
def xcit():
    """timm's XCiT, traced: Fourier positions and attention across channels."""
    return classifier(from_timm("xcit_nano_12_p16_224", img_size=64), convert=tracing(2, 64, 64))


@model
def mobilevit():
    """timm's MobileViT, traced: patches that are unfolded and folded by arithmetic on sizes."""
    return classifier(from_timm("mobilevit_xxs"), convert=tracing(2, 64, 64), **FIXED)


@model
def poolformer():
    """timm's PoolFormer, frozen: average pooling that leaves the padding out."""
    net = timm.models.MetaFormer(depths=(1, 1, 1, 1), dims=(16, 32, 48, 64), num_classes=40)
    return classifier(net, convert=lambda net: torch.jit.freeze(torch.jit.script(net)))


@model
def hardnet():
    """kornia's HardNet patch descriptor, traced: statistics of each patch."""
    patches = pictures(6, 32, 32, 1)
    archive = torch.jit.trace(randomise(kornia.feature.HardNet(), patches), patches, check_trace=False)
    return Case(archive, {"a": pictures(3, 32, 32, 1)}, 'check("a", model(inputs["a"]))')


@model
def image_pipeline():
    """kornia's filters, colour spaces and warps, traced."""

    def pipeline(image, corners):
        square = torch.tensor([[[0.0, 0.0], [47.0, 0.0], [47.0, 47.0], [0.0, 47.0]]])
        view = kornia.geometry.get_perspective_transform(corners, square)
        warped = kornia.geometry.warp_perspective(image, view, (48, 48))
        smooth = kornia.filters.median_blur(kornia.filters.gaussian_blur2d(warped, (5, 5), (1.2, 1.2)), (3, 3))
        grey = kornia.color.rgb_to_grayscale(smooth)
        return kornia.color.rgb_to_lab(smooth), kornia.filters.sobel(grey), kornia.feature.harris_response(grey)

    inputs = {"a": pictures(1, 64, 64), "corners": torch.tensor([[[5.0, 3.0], [60.0, 8.0], [55.0, 58.0], [2.0, 50.0]]])}
    calls = """
        for at, result in enumerate(model(inputs["a"], inputs["corners"])):
            check(str(at), result)
    """
    return Case(
        torch.jit.trace(pipeline, (pictures(1, 64, 64), inputs["corners"] + 1), check_trace=False), inputs, calls
    )
