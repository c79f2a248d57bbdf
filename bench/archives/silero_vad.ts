# Silero's published voice detector, streamed over a second of sound in 32 ms chunks. It keeps state between them.
import torch
from torch import Tensor


def run(model, sound: Tensor) -> Tensor:
    model.reset_states()
    chances: list[Tensor] = []
    for start in range(0, len(sound), 512):
        chances.append(model(sound[start:start + 512], 16000))
    return torch.cat(chances)


def make_inputs(variant: int) -> tuple[Tensor]:
    seconds = torch.arange(32 * 512) / 16000
    hum = torch.sin(seconds * (700 + 200 * variant)) * torch.sin(seconds * 20)
    return (0.2 * hum + 0.02 * torch.randn(len(seconds)),)
