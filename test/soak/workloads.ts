# Usage: workloads.ts infer|train|rebuild CALLS
# Calls a model with sizes that keep changing, checks every result, and prints its resident kilobytes twenty times.
import math
import random
import sys

import torch
import torch.nn.functional as F
from torch import nn

WORDS, WIDTH, MOST_ROWS, LONGEST = 50, 16, 16, 128
SAMPLES = 20


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(WORDS, WIDTH)
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, tokens):
        x = self.embed(tokens)
        query, key, value = self.project(x).chunk(3, dim=-1)
        return self.norm(x + torch.tanh(F.scaled_dot_product_attention(query, key, value, is_causal=True)))


def dot(left: list[float], right: list[float]) -> float:
    return sum(a * b for a, b in zip(left, right))


def by_hand(model: Model, tokens: list[int]) -> list[list[float]]:
    """One row's result, with no tensor arithmetic."""
    table, weight, bias = model.embed.weight.tolist(), model.project.weight.tolist(), model.project.bias.tolist()
    projected = [[dot(row, table[token]) + shift for row, shift in zip(weight, bias)] for token in tokens]
    results = []
    for place, token in enumerate(tokens):
        query, seen = projected[place][:WIDTH], projected[: place + 1]
        shares = [math.exp(dot(query, each[WIDTH : 2 * WIDTH]) / math.sqrt(WIDTH)) for each in seen]
        mixed = [dot(shares, [each[2 * WIDTH + k] for each in seen]) / sum(shares) for k in range(WIDTH)]
        summed = [own + math.tanh(other) for own, other in zip(table[token], mixed)]
        centred = [each - sum(summed) / WIDTH for each in summed]
        deviation = math.sqrt(dot(centred, centred) / WIDTH + 1e-5)
        results.append([each / deviation for each in centred])
    return results


torch.manual_seed(0)
random.seed(0)
model = Model()
optimiser = torch.optim.SGD(model.parameters(), lr=0.0)  # It writes to every weight, and changes none.
all_tokens = torch.randint(WORDS, (MOST_ROWS, LONGEST))
# Rows are independent and attention is causal, so any block that starts at the left has its results in this one.
all_results = torch.tensor([by_hand(model, row) for row in all_tokens.tolist()])


def infer(tokens):
    return model(tokens)


def train(tokens):
    optimiser.zero_grad()
    result = model(tokens)
    result.sum().backward()
    assert model.norm.bias.grad.tolist() == [float(tokens.numel())] * WIDTH
    optimiser.step()
    return result.detach()


def rebuild(tokens):
    fresh = Model()
    fresh.load_state_dict(model.state_dict())

    def apply():
        return fresh(tokens)

    fresh.apply_again = apply  # A cycle, which only the collector can free.
    return apply()


def size_up_to(most: int) -> int:
    """Each order of magnitude is as likely as the next."""
    return min(int((most + 1) ** random.random()), most)


def resident_kilobytes() -> int:
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmRSS"))


def main(workload: str, calls: int):
    call = {"infer": infer, "train": train, "rebuild": rebuild}[workload]
    torch.set_grad_enabled(workload == "train")
    for _ in range(SAMPLES):
        for _ in range(calls // SAMPLES):
            rows, length = size_up_to(MOST_ROWS), size_up_to(LONGEST)
            first = random.randint(0, MOST_ROWS - rows)
            result = call(all_tokens[first : first + rows, :length].contiguous())
            expected = all_results[first : first + rows, :length]
            assert result.shape == expected.shape
            assert (result - expected).abs().max().item() < 1e-4, f"wrong for {rows} rows of {length}"
        print(resident_kilobytes())


main(sys.argv[1], int(sys.argv[2]))
