"""A model with state, a loop and a structured result. `taper build detector.ts --entry model` saves it."""
from typing import NamedTuple

import torch
from torch import Tensor, nn


class Verdict(NamedTuple):
    scores: Tensor
    loud_frames: list[int]


class Detector(nn.Module):
    def __init__(self, features: int, width: int):
        super().__init__()
        self.cell = nn.GRUCell(features, width)
        self.head = nn.Linear(width, 1)
        self.register_buffer("state", torch.zeros(width))

    def forward(self, frames: Tensor, threshold: float = 0.5) -> Verdict:
        scores = []
        for frame in frames:
            self.state = self.cell(frame, self.state).detach()
            scores.append(torch.sigmoid(self.head(self.state)))
        joined = torch.cat(scores).detach()
        return Verdict(joined, [index for index in range(len(joined)) if joined[index] > threshold])


torch.manual_seed(0)
model = Detector(8, 16).eval()
