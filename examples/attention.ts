# Causal attention weights. Once `weights` is hot, its scaling, masking and softmax run as one kernel:
#   taper opt examples/attention.ts --emit=loops --entry weights --input 'float32[8,64,64]' --input 0.125
import torch
from torch import Tensor


def weights(scores: Tensor, scale: float) -> Tensor:
    position = torch.arange(scores.size(-1))
    future = position[None, :] > position[:, None]
    return torch.softmax((scores * scale).masked_fill(future, float("-inf")), dim=-1)


def main() -> None:
    torch.manual_seed(0)
    scores = torch.randn(8, 64, 64)
    for _ in range(1000):
        scores = weights(scores, 0.125) * 64
    print(scores[0, :4, :4])


main()
