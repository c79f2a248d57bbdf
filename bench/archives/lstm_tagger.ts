# A two-layer bidirectional nn.LSTM, scripted, on eight packed sentences. Their lengths differ in each set of inputs.
import torch
from torch import Tensor


def run(model, words: Tensor, lengths: Tensor) -> Tensor:
    return model(words, lengths)


def make_inputs(variant: int) -> tuple[Tensor, Tensor]:
    lengths = torch.randint(8, 41, (8,))
    return torch.randint(1, 5000, (8, int(lengths.max()))), lengths
