# The energy of 96 atoms under a pairwise neural potential, and the forces on them, which are its gradient.
# bench: trains = yes
# bench: no ort = it does not differentiate
import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

ATOMS = 96


class Potential(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cutoff = 5.0
        self.register_buffer("centres", torch.linspace(0.0, self.cutoff, 32))
        self.first = nn.Linear(32, 64)
        self.second = nn.Linear(64, 64)
        self.last = nn.Linear(64, 1)

    def energy(self, positions: Tensor, first: Tensor, second: Tensor) -> Tensor:
        distances = (positions[first] - positions[second]).norm(2, -1)
        basis = torch.exp(-4.0 * (distances.unsqueeze(-1) - self.centres) ** 2)
        pairs = self.last(F.silu(self.second(F.silu(self.first(basis))))).squeeze(-1)
        envelope = 0.5 * (torch.cos(distances * (math.pi / self.cutoff)) + 1.0) * (distances < self.cutoff)
        return (pairs * envelope).sum()

    def forward(self, positions: Tensor, first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
        moving = positions.detach().requires_grad_()
        energy = self.energy(moving, first, second)
        slope = torch.autograd.grad([energy], [moving])[0]
        assert slope is not None
        return energy.detach(), -slope


def build() -> Potential:
    return Potential()


def make_inputs(variant: int) -> tuple[Tensor, Tensor, Tensor]:
    pairs = torch.triu_indices(ATOMS, ATOMS, 1)
    return torch.rand(ATOMS, 3) * 6.0, pairs[0].contiguous(), pairs[1].contiguous()
