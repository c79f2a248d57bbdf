# torchvision's ResNet-18, scripted, on one 224 x 224 image.
import torch
from torch import Tensor


def run(model, image: Tensor) -> Tensor:
    return model(image)


def make_inputs(variant: int) -> tuple[Tensor]:
    return (torch.randn(1, 3, 224, 224),)
