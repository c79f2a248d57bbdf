# Trains a small network to tell three spirals apart. From the same seed, its losses are PyTorch's.
# tolerance: 5e-3
import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

ARMS = 3


def spirals(count: int) -> tuple[Tensor, Tensor]:
    arms = torch.randint(ARMS, (count,))
    radii = torch.rand(count)
    angles = radii * 5 + arms * (2 * math.pi / ARMS) + torch.randn(count) * 0.15
    return torch.stack([radii * angles.cos(), radii * angles.sin()], 1), arms


def main() -> None:
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(2, 64), nn.GELU(), nn.Linear(64, 64), nn.GELU(), nn.Linear(64, ARMS))
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.005)
    for step in range(301):
        points, arms = spirals(128)
        loss = F.cross_entropy(model(points), arms)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        if step % 50 == 0:
            print(f"step {step:3}: loss {loss.item():.3f}")
    points, arms = spirals(1000)
    with torch.no_grad():
        print(f"accuracy {(model(points).argmax(1) == arms).float().mean().item():.2f}")


main()
