from typing import Any

import torch
import torchvision
from benchlib.prepare import settle_norms


def make(input_sets: list[Any]) -> bytes:
    model = torchvision.models.resnet18()
    settle_norms(model, input_sets)
    return torch.jit.script(model).save_to_buffer()
